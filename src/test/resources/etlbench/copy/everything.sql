-- One of each kind of object, with the properties that are easiest to lose.
CREATE SCHEMA shop;
COMMENT ON SCHEMA shop IS 'it''s here; with a ? and {braces}';
CREATE EXTENSION btree_gist;
CREATE TYPE shop.state AS ENUM ('new', 'paid');
CREATE DOMAIN shop.amount AS numeric(10, 2) CHECK (VALUE >= 0);
CREATE TYPE shop.span AS RANGE (subtype = float8);
CREATE COLLATION shop.bytewise FROM "C";
CREATE FUNCTION shop.twice(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT $1 * 2';
CREATE FUNCTION shop.refuse() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN RAISE 'a trigger fired'; END$$;
CREATE AGGREGATE shop.total(int) (sfunc = int4pl, stype = int);
CREATE OPERATOR shop.@@@ (rightarg = int, function = shop.twice);
CREATE SEQUENCE shop.ticket START 100 INCREMENT 5;

CREATE TABLE shop.customer (
    id int GENERATED ALWAYS AS IDENTITY,
    name text COLLATE shop.bytewise NOT NULL,
    ticket int DEFAULT nextval('shop.ticket'),
    referrer int,
    stay shop.span,
    CONSTRAINT "Customer key" PRIMARY KEY (id) INCLUDE (ticket) WITH (fillfactor = 70),
    CONSTRAINT one_name UNIQUE (name) DEFERRABLE INITIALLY DEFERRED,
    CONSTRAINT no_overlap EXCLUDE USING gist (ticket WITH =, stay WITH &&) WITH (fillfactor = 80) WHERE (ticket > 0)
) WITH (fillfactor = 90);
ALTER TABLE shop.customer ADD CONSTRAINT referred FOREIGN KEY (referrer) REFERENCES shop.customer MATCH FULL
    ON DELETE SET NULL DEFERRABLE;
CREATE INDEX by_twice ON shop.customer (shop.twice(id) DESC NULLS LAST, name text_pattern_ops) WHERE id > 3;
CREATE UNIQUE INDEX by_id_and_name ON shop.customer (id, name);
ALTER INDEX shop.by_twice ALTER COLUMN 1 SET STATISTICS 500;
ALTER TABLE shop.customer CLUSTER ON "Customer key", REPLICA IDENTITY USING INDEX by_id_and_name;
COMMENT ON INDEX shop.by_twice IS 'an index';
COMMENT ON INDEX shop."Customer key" IS 'a key''s index';
COMMENT ON CONSTRAINT "Customer key" ON shop.customer IS 'a key';
COMMENT ON CONSTRAINT referred ON shop.customer IS 'a foreign key';
CREATE STATISTICS shop.customer_statistics ON id, ticket FROM shop.customer;

CREATE TABLE shop.sale (
    id serial, day int, customer int, state shop.state, price shop.amount,
    PRIMARY KEY (id, day) WITH (fillfactor = 75)
) PARTITION BY RANGE (day);
CREATE TABLE shop.early (LIKE shop.sale, CONSTRAINT its_own_name FOREIGN KEY (customer) REFERENCES shop.customer);
CREATE INDEX its_own_index ON shop.early (customer);
ALTER TABLE shop.sale ATTACH PARTITION shop.early FOR VALUES FROM (0) TO (10);
CREATE TABLE shop.late PARTITION OF shop.sale FOR VALUES FROM (10) TO (99) PARTITION BY HASH (id);
CREATE TABLE shop.late0 PARTITION OF shop.late FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE shop.late1 PARTITION OF shop.late FOR VALUES WITH (MODULUS 2, REMAINDER 1);
CREATE INDEX ON shop.sale (customer);
ALTER TABLE shop.sale ADD CONSTRAINT sold_to FOREIGN KEY (customer) REFERENCES shop.customer;
CREATE TABLE shop.refund (sale int, day int, FOREIGN KEY (sale, day) REFERENCES shop.sale);

CREATE TABLE note (id int PRIMARY KEY, customer int, text text);
CREATE TABLE old_note () INHERITS (note);
CREATE UNLOGGED TABLE cache (id int);
CREATE VIEW grouped AS SELECT id, text FROM note GROUP BY id;
CREATE MATERIALIZED VIEW shop.takings AS SELECT day, sum(price) FROM shop.sale GROUP BY day WITH NO DATA;
CREATE UNIQUE INDEX ON shop.takings (day);
CREATE VIEW between_them AS TABLE shop.takings;
CREATE MATERIALIZED VIEW best_day AS SELECT max(sum) FROM between_them WITH NO DATA;
CREATE MATERIALIZED VIEW never_filled AS SELECT 1 AS one WITH NO DATA;

-- Rows
INSERT INTO shop.customer (name, referrer, stay) SELECT 'c' || g, nullif(g - 1, 0), '[1,2)' FROM generate_series(1, 1500) g;
INSERT INTO shop.sale (day, customer, state, price) SELECT g % 20, 1 + g % 1500, 'paid', g FROM generate_series(1, 3000) g;
INSERT INTO shop.refund VALUES (1, 1);
INSERT INTO note SELECT g, 999999, repeat('n', 50) FROM generate_series(-5, 500) g;
INSERT INTO old_note VALUES (1000, NULL, 'old');
INSERT INTO cache VALUES (1);
REFRESH MATERIALIZED VIEW shop.takings;
REFRESH MATERIALIZED VIEW best_day;

-- Guards
ALTER TABLE note ADD CONSTRAINT positive CHECK (id > 0) NOT VALID;
ALTER TABLE old_note VALIDATE CONSTRAINT positive;
COMMENT ON CONSTRAINT positive ON note IS 'a check';
ALTER TABLE note ADD FOREIGN KEY (customer) REFERENCES shop.customer NOT VALID;
CREATE TRIGGER refuse BEFORE INSERT OR DELETE ON shop.customer FOR EACH ROW EXECUTE FUNCTION shop.refuse();
CREATE TRIGGER refuse_truncate BEFORE TRUNCATE ON shop.customer EXECUTE FUNCTION shop.refuse();
CREATE TRIGGER refuse AFTER INSERT ON shop.sale FOR EACH ROW EXECUTE FUNCTION shop.refuse();
CREATE CONSTRAINT TRIGGER later AFTER INSERT ON note DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION shop.refuse();
ALTER TABLE shop.late1 ENABLE ALWAYS TRIGGER refuse;
CREATE RULE keep AS ON DELETE TO note DO INSTEAD NOTHING;
ALTER TABLE note ENABLE ROW LEVEL SECURITY;
CREATE POLICY few ON note USING (id < 3);
COMMENT ON POLICY few ON note IS 'a policy';
