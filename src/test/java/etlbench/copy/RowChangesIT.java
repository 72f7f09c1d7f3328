package etlbench.copy;

import etlbench.copy.CopyRequest.Mode;
import etlbench.copy.Migration.Role;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Changes that are hard to apply while keys stay in force. Each must end with the two dumps alike. */
class RowChangesIT {
    private record Change(String name, String onBoth, String onSource) {
        @Override
        public String toString() {
            return name;
        }
    }

    private static final List<Change> CHANGES = List.of(
            new Change("rows that refer to their own table", """
                    CREATE TABLE t (id int PRIMARY KEY, boss int REFERENCES t ON DELETE CASCADE);
                    INSERT INTO t VALUES (1, NULL), (2, 1), (3, 2), (4, 4)""", """
                    INSERT INTO t VALUES (5, 6), (6, 5); UPDATE t SET boss = 6 WHERE id = 3; DELETE FROM t WHERE id IN (1, 4)"""),
            new Change("a cycle of keys", """
                    CREATE TABLE a (id int PRIMARY KEY, b int NOT NULL); CREATE TABLE b (id int PRIMARY KEY, a int NOT NULL REFERENCES a);
                    INSERT INTO a VALUES (1, 1), (2, 2); INSERT INTO b VALUES (1, 1), (2, 2);
                    ALTER TABLE a ADD CONSTRAINT back FOREIGN KEY (b) REFERENCES b ON DELETE RESTRICT; COMMENT ON CONSTRAINT back ON a IS 'kept'""", """
                    WITH a AS (UPDATE a SET id = 3, b = 3 WHERE id = 1) UPDATE b SET id = 3, a = 3 WHERE id = 1"""),
            new Change("unique values that swap or pass to a new row", """
                    CREATE TABLE t (id int PRIMARY KEY, code text NOT NULL UNIQUE); CREATE UNIQUE INDEX ON t (upper(code));
                    CREATE TABLE child (id int PRIMARY KEY, t int REFERENCES t ON DELETE CASCADE);
                    INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c'); INSERT INTO child VALUES (1, 1), (2, 2), (3, 3)""", """
                    UPDATE t SET code = 'x' || code; INSERT INTO t VALUES (4, 'c'); UPDATE child SET t = 4 WHERE id = 3; DELETE FROM t WHERE id = 3;
                    UPDATE t SET code = CASE id WHEN 1 THEN 'b' ELSE 'a' END WHERE id < 3"""),
            new Change("a referenced value that changes", """
                    CREATE TABLE t (id int PRIMARY KEY, code text UNIQUE);
                    CREATE TABLE follows (id int PRIMARY KEY, code text REFERENCES t (code) ON UPDATE CASCADE);
                    CREATE TABLE stays (code text REFERENCES t (code));
                    INSERT INTO t VALUES (1, 'a'), (2, 'b'); INSERT INTO follows VALUES (1, 'a'), (2, 'a'); INSERT INTO stays VALUES ('b')""", """
                    DELETE FROM stays; UPDATE t SET code = code || '2'; INSERT INTO stays VALUES ('b2');
                    INSERT INTO t VALUES (3, 'a'); UPDATE follows SET code = 'a' WHERE id = 2"""),
            new Change("deferrable keys, an exclusion and constraints that are not valid", """
                    CREATE TABLE t (id int PRIMARY KEY, place int UNIQUE DEFERRABLE, span int4range, EXCLUDE USING gist (span WITH &&));
                    CREATE TABLE child (id int PRIMARY KEY DEFERRABLE INITIALLY DEFERRED, t int REFERENCES t INITIALLY DEFERRED);
                    CREATE TABLE legacy (id int PRIMARY KEY, t int); INSERT INTO legacy VALUES (1, -1), (2, -2);
                    ALTER TABLE legacy ADD FOREIGN KEY (t) REFERENCES t NOT VALID, ADD CHECK (t > 0) NOT VALID;
                    INSERT INTO t VALUES (1, 1, '[1,2)'), (2, 2, '[2,3)'); INSERT INTO child VALUES (1, 1), (2, 2)""", """
                    UPDATE t SET place = 3 - place, span = NULL; UPDATE t SET span = int4range(3 - id, 4 - id);
                    UPDATE child SET id = 3 - id; UPDATE legacy SET t = 1 WHERE id = 2"""),
            new Change("identity and generated columns, and no key", """
                    CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, v int, twice int GENERATED ALWAYS AS (2 * v) STORED);
                    CREATE TABLE numbered (code text PRIMARY KEY, n int GENERATED ALWAYS AS IDENTITY); CREATE TABLE bag (v json);
                    INSERT INTO t (v) VALUES (1), (2); INSERT INTO numbered VALUES ('a'); INSERT INTO bag VALUES ('1'), ('1'), ('1'), (NULL)""", """
                    UPDATE t SET v = 5 WHERE id = 1; INSERT INTO t (v) VALUES (3); UPDATE numbered SET n = DEFAULT;
                    DELETE FROM bag WHERE ctid = '(0,1)'; INSERT INTO bag VALUES (NULL)"""),
            new Change("rows that move between partitions and inheritance children", """
                    CREATE TABLE p (id int, kind int, PRIMARY KEY (id, kind)) PARTITION BY LIST (kind);
                    CREATE TABLE p1 PARTITION OF p FOR VALUES IN (1); CREATE TABLE p2 PARTITION OF p FOR VALUES IN (2) PARTITION BY HASH (id);
                    CREATE TABLE p2a PARTITION OF p2 FOR VALUES WITH (MODULUS 1, REMAINDER 0); CREATE TABLE p3 PARTITION OF p DEFAULT;
                    CREATE TABLE child (id int, kind int, FOREIGN KEY (id, kind) REFERENCES p ON DELETE CASCADE);
                    CREATE TABLE log (id int PRIMARY KEY, v text); CREATE TABLE heir (more int) INHERITS (log);
                    INSERT INTO p VALUES (1, 1), (2, 2), (3, 1); INSERT INTO child VALUES (1, 1), (2, 2);
                    INSERT INTO log VALUES (1, 'a'), (2, 'b'); INSERT INTO heir VALUES (1, 'a', 0), (2, 'b', 0)""", """
                    DELETE FROM p WHERE id = 1; INSERT INTO p VALUES (1, 2); UPDATE p SET kind = 3 WHERE id = 3; INSERT INTO child VALUES (1, 2), (3, 3);
                    UPDATE ONLY log SET v = 'new' WHERE id = 1; DELETE FROM ONLY log WHERE id = 2"""),
            new Change("published tables, a new label and a new table", """
                    CREATE TYPE hue AS ENUM ('red'); CREATE TABLE t (id int PRIMARY KEY, h hue); CREATE TABLE keyless (v int);
                    INSERT INTO t VALUES (1, 'red'), (2, 'red'); INSERT INTO keyless VALUES (1), (2); CREATE PUBLICATION feed FOR TABLE t, keyless""", """
                    ALTER TYPE hue ADD VALUE 'blue'; COMMIT; UPDATE t SET h = 'blue' WHERE id = 1; INSERT INTO t VALUES (3, 'blue');
                    TRUNCATE keyless; INSERT INTO keyless VALUES (2), (3); CREATE TABLE added (t int REFERENCES t); INSERT INTO added VALUES (3)"""));

    static Stream<Arguments> changes() {
        return CHANGES.stream()
                .flatMap(change -> Stream.of(Role.values())
                        .flatMap(role ->
                                Stream.of(Mode.SYNC, Mode.OVERWRITE).map(mode -> Arguments.of(change, role, mode))));
    }

    @ParameterizedTest
    @MethodSource("changes")
    void theTargetEndsAsTheSource(Change change, Role role, Mode mode) {
        Migration.as(role)
                .both(change.onBoth())
                .onSource(change.onSource())
                .mode(mode)
                .runAndCompareDumps();
    }
}
