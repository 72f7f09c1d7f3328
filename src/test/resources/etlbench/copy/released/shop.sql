-- The source, as it was when each of the other files in this folder was recorded.
CREATE TABLE parent (id int PRIMARY KEY, name text);
CREATE TABLE child (id int PRIMARY KEY, parent int REFERENCES parent, pad text);
CREATE TABLE part (id int, parent int REFERENCES parent) PARTITION BY RANGE (id);
CREATE TABLE part_all PARTITION OF part DEFAULT;
CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''refused''; END';
CREATE TRIGGER guard BEFORE DELETE ON child FOR EACH ROW EXECUTE FUNCTION refuse();
INSERT INTO parent SELECT g, 'p' || g FROM generate_series(1, 5) g;
INSERT INTO child SELECT g, 1 + g % 5, repeat('p', 100) FROM generate_series(1, 20000) g;
INSERT INTO part SELECT g, 1 + g % 5 FROM generate_series(1, 10) g;
