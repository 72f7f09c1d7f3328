package etlbench.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.postgres.TableName;
import etlbench.sink.CopyWriter;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChunkedCopyIT {
    private static final long TINY_CHUNKS = 8192;

    private TestDatabase source = TestServer.source().database();
    private final TestDatabase target = TestServer.target().database();

    private void given(String definition, String rows) {
        source.execute(definition).execute(rows);
        target.execute(definition);
    }

    /** Returns the rows that were sent. The attempt dies in the middle of its next chunk after so many. */
    private long attempt(long chunksBeforeDying) {
        AtomicLong chunks = new AtomicLong();
        AtomicLong sent = new AtomicLong();
        try (Session from = Session.open(source.endpoint(), Side.SOURCE);
                Session to = Session.open(target.endpoint(), Side.TARGET)) {
            new ChunkedCopy(from, to, new TableName("public", "t")).run(TINY_CHUNKS, (rows, bytes) -> {
                if (chunks.incrementAndGet() > chunksBeforeDying) {
                    throw new IllegalStateException("killed");
                }
                sent.addAndGet(rows);
            });
        }
        return sent.get();
    }

    private void dieAfter(long chunks) {
        assertThatThrownBy(() -> attempt(chunks)).hasMessage("killed");
    }

    private long finish() {
        long sent = attempt(Long.MAX_VALUE);
        assertThat(target.rows("t")).isEqualTo(source.rows("t"));
        assertThat(target.texts("SELECT nspname FROM pg_namespace WHERE nspname LIKE 'bench%'"))
                .isEmpty();
        return sent;
    }

    static Stream<Arguments> shapes() {
        return Stream.of(true, false)
                .flatMap(old -> Stream.of(
                        Arguments.of(
                                old, "CREATE TABLE t (k int UNIQUE, v int)", "CASE WHEN g % 10 <> 0 THEN g END, g"),
                        Arguments.of(
                                old, "CREATE TABLE t (k int NOT NULL, v int); CREATE INDEX ON t (k)", "g / 400, g"),
                        Arguments.of(old, "CREATE TABLE t (k int PRIMARY KEY, v int)", "(g * 7919) % 5003 - 2500, g"),
                        Arguments.of(
                                old,
                                "CREATE TABLE t (k text PRIMARY KEY, v int)",
                                "CASE WHEN g = 1 THEN '' ELSE E'it''s\\\\' || g END, g"),
                        Arguments.of(
                                old,
                                "CREATE TABLE t (k timestamptz PRIMARY KEY)",
                                "CASE g WHEN 1 THEN 'infinity' WHEN 2 THEN '-infinity' ELSE timestamptz '0200-01-01 BC' + g * interval '4 years' END"),
                        Arguments.of(
                                old,
                                "CREATE TABLE t (k int) PARTITION BY HASH (k); CREATE TABLE a PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 0);"
                                        + "CREATE TABLE b PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 1)",
                                "g"),
                        Arguments.of(
                                old,
                                "CREATE TABLE t (k int, twice int GENERATED ALWAYS AS (k * 2) STORED, r regclass)",
                                "g")));
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void eachRowIsSentOnceHoweverOftenItIsKilled(boolean oldestServer, String definition, String values) {
        source = oldestServer ? TestServer.oldest().database() : source;
        given(definition, "INSERT INTO t SELECT " + values + " FROM generate_series(1, 5000) g");
        dieAfter(0);
        dieAfter(2);
        dieAfter(1);
        long kept = target.number("SELECT count(*) FROM t");
        assertThat(kept).isPositive();
        assertThat(finish()).isEqualTo(5000 - kept);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ANALYZE t", "SELECT"})
    void staleStatisticsLoseNoRows(String analyze) {
        given("CREATE TABLE t (id int) WITH (autovacuum_enabled = false)", "INSERT INTO t VALUES (0)");
        source.execute(analyze).execute("INSERT INTO t SELECT generate_series(1, 50000)");
        assertThat(finish()).isEqualTo(50001);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "''|VACUUM FULL t",
                "''|UPDATE t SET pad = pad WHERE id < 100",
                "UNIQUE|UPDATE t SET pad = pad WHERE id < 100"
            })
    void rowsThatMoveBetweenAttemptsAreNeitherLostNorDoubled(String constraint, String move) {
        given(
                "CREATE TABLE t (id int " + constraint + ", pad text)",
                "INSERT INTO t SELECT g, repeat('p', 200) FROM generate_series(1, 2000) g; DELETE FROM t WHERE id % 2 = 0");
        dieAfter(20);
        source.execute(move);
        finish();
        assertThat(target.number("SELECT count(*) FROM t")).isEqualTo(1000);
    }

    @ParameterizedTest
    @CsvSource({"true,''", "false,''", "false,PRIMARY KEY"})
    void theSourceIsReadAboutOnceHoweverManyChunksThereAre(boolean oldestServer, String key) {
        source = oldestServer ? TestServer.oldest().database() : source;
        given("CREATE TABLE t (id int " + key + ")", "INSERT INTO t SELECT generate_series(1, 50000)");
        long pages = source.table("t").heaps().get(0).pages();
        try (Session from = Session.open(source.endpoint(), Side.SOURCE);
                Session to = Session.open(target.endpoint(), Side.TARGET)) {
            new ChunkedCopy(from, to, new TableName("public", "t")).run(TINY_CHUNKS, CopyWriter.Meter.NONE);
            assertThat(from.number("SELECT pg_stat_get_xact_blocks_fetched('public.t'::regclass)"))
                    .isBetween(pages, 10 * pages);
        }
    }

    @Test
    void aFinishedCopyIsNotRepeatedAndOtherRowsAreNotTouched() {
        given("CREATE TABLE t (id int)", "INSERT INTO t VALUES (1), (2)");
        finish();
        assertThat(finish()).isZero();
        target.execute("INSERT INTO t VALUES (3)");
        assertThatThrownBy(this::finish).hasMessageContaining("holds other rows");
        assertThat(target.rows("t")).hasSize(3);
    }
}
