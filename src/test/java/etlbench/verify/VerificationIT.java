package etlbench.verify;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.postgres.Endpoints;
import etlbench.progress.Progress;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

class VerificationIT {
    private final TestDatabase source = TestServer.oldest().database();
    private final TestDatabase target = TestServer.newest().database();

    private void both(String sql) {
        source.execute(sql);
        target.execute(sql);
    }

    private List<String> differences(boolean rowsOnly, boolean showRows) {
        return new Verification(
                        new Endpoints(source.endpoint(), target.endpoint()),
                        Selection.EVERYTHING,
                        OptionalInt.empty(),
                        rowsOnly,
                        showRows,
                        false)
                .run(Progress.SILENT).differences().stream()
                        .flatMap(String::lines)
                        .map(String::strip)
                        .toList();
    }

    @Test
    void rowsAreNamedByKeyAndTheirValuesOnlyOnRequest() {
        both(
                "CREATE TABLE t (shop text, id int, note text, PRIMARY KEY (shop, id)); INSERT INTO t SELECT 'it''s', g, 'secret' FROM generate_series(1, 5000) g");
        assertThat(differences(false, false)).isEmpty();
        target.execute(
                "DELETE FROM t WHERE id = 9; UPDATE t SET note = 'other' WHERE id = 100; INSERT INTO t VALUES ('x', 1, 'secret')");
        assertThat(differences(false, false))
                .containsExactly(
                        "public.t: the rows differ; the source has 5,000 and the target 5,000",
                        "missing: shop, id = 'it''s', 9",
                        "changed: shop, id = 'it''s', 100",
                        "extra: shop, id = 'x', 1");
        assertThat(differences(false, true))
                .contains("changed: shop, id = 'it''s', 100: (it's,100,secret) became (it's,100,other)");
    }

    @Test
    void withNoKeyRowsAreNamedByPositionAndEqualRowsAreCounted() {
        both("CREATE TABLE t (a text, b text); INSERT INTO t VALUES ('x', 'x'), ('y', 'y')");
        source.execute("INSERT INTO t VALUES ('x', 'x')");
        target.execute("INSERT INTO t VALUES ('y', 'y')");
        assertThat(differences(false, false))
                .endsWith("missing: the source's row at (0,1)", "extra: the target's row at (0,2)");
    }

    @Test
    void whenEveryRowDiffersOnlyTheFirstAreShown() {
        both("CREATE TABLE t (id int PRIMARY KEY, v int); INSERT INTO t SELECT g, 0 FROM generate_series(1, 3000) g");
        target.execute("UPDATE t SET v = 1");
        assertThat(differences(false, false)).hasSize(11).contains("changed: id = 1", "changed: id = 10");
    }

    @Test
    void tablesIndexesSequencesAndLargeObjectsCountUnlessOnlyRowsDo() {
        both("CREATE TABLE t (id serial); SELECT lo_from_bytea(70001, 'same'), lo_create(70002)");
        source.execute(
                "CREATE INDEX ON t (id); SELECT setval('t_id_seq', 5), lo_put(70002, 0, 'new'), lo_create(70003)");
        target.execute("CREATE TABLE spare ()");
        assertThat(differences(true, false)).isEmpty();
        assertThat(differences(false, false))
                .containsExactly(
                        "public.spare: only the target has this table",
                        "public.t: the index t_id_idx: the source has CREATE INDEX t_id_idx ON public.t USING btree (id), and the target has none",
                        "public.t_id_seq: the sequence is behind; it gives 1 next, and the source's gives 6",
                        "large objects: 1 missing: 70003",
                        "large objects: 1 changed: 70002");
    }

    @Test
    void aMaterializedViewMustBePopulatedOnBothSidesOrOnNeither() {
        both(
                "CREATE MATERIALIZED VIEW a AS SELECT 1 AS n WITH NO DATA; CREATE MATERIALIZED VIEW b AS TABLE a WITH NO DATA");
        assertThat(differences(false, false)).isEmpty();
        source.execute("REFRESH MATERIALIZED VIEW a");
        target.execute(
                "REFRESH MATERIALIZED VIEW a; REFRESH MATERIALIZED VIEW b; REFRESH MATERIALIZED VIEW a WITH NO DATA");
        assertThat(differences(false, false))
                .containsExactly(
                        "public.a: the materialized view is populated on the source, and not on the target",
                        "public.b: the materialized view is populated on the target, and not on the source");
    }

    @Test
    void aViewThatReadsAnotherColumnOfTheSameNameDiffers() {
        both("CREATE TABLE a (id int); CREATE TABLE b (id int)");
        source.execute(
                "CREATE VIEW v AS SELECT a.id FROM a FULL JOIN b USING (id); CREATE VIEW w AS SELECT a.id FROM a, b");
        target.execute(
                "CREATE VIEW v AS SELECT id FROM a FULL JOIN b USING (id); CREATE VIEW w AS SELECT b.id FROM a, b");
        assertThat(differences(false, false))
                .hasSize(2)
                .endsWith(
                        "public.w: the view: the source has SELECT a.id FROM public.a, public.b, and the target has SELECT b.id FROM public.a, public.b");
    }

    @Test
    void aMissingTableOrColumnIsAlwaysADifference() {
        source.execute("CREATE TABLE t (a int, b int); CREATE TABLE absent ()");
        target.execute("CREATE TABLE t (a int)");
        assertThat(differences(true, false))
                .containsExactlyInAnyOrder(
                        "public.absent: the table is missing from the target",
                        "public.t: the column b is missing from the target");
    }

    @Test
    void theSettingsOfEitherDatabaseChangeNothing() {
        both(
                "CREATE TABLE t (r regclass, f float8[], i interval, d date, b bytea[], m money); INSERT INTO t VALUES ('t', '{0.1234567890123456}', '1 day', '2020-02-03', '{ab}', 1.5)");
        for (String setting : List.of(
                "search_path = ''",
                "extra_float_digits = -10",
                "IntervalStyle = sql_standard",
                "DateStyle = German",
                "bytea_output = escape",
                "quote_all_identifiers = on")) {
            target.execute("ALTER DATABASE " + target.endpoint().database() + " SET " + setting);
        }
        assertThat(differences(false, false)).isEmpty();
    }
}
