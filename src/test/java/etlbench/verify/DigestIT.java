package etlbench.verify;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.dataset.Datasets;
import etlbench.dataset.Seeder;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.postgres.Table;
import etlbench.progress.Progress;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class DigestIT {
    private static final TestDatabase DATABASE = TestServer.source().database();

    private static boolean agree(RowHash hash, String left, String right) {
        DATABASE.execute("DROP TABLE IF EXISTS l, r; CREATE TABLE l AS " + left + "; CREATE TABLE r AS " + right);
        Comparison comparison = Comparison.of(DATABASE.table("l"), DATABASE.table("r"), hash);
        try (Session session = Session.open(DATABASE.endpoint(), Side.SOURCE)) {
            return comparison
                    .source()
                    .digest(session)
                    .equals(comparison.target().digest(session));
        } catch (DatabaseFailure castFailed) {
            assertThat(castFailed.is("22")).as(castFailed.getMessage()).isTrue();
            return false;
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            VALUES (0::float8)                      | VALUES ('-0'::float8)
            VALUES (0::float4)                      | VALUES (NULL::float4)
            VALUES (0::float8, 1::float8)           | VALUES (1::float8, 0::float8)
            VALUES (1::int8)                        | VALUES (4294967296)
            VALUES (0::int8)                        | VALUES (NULL::int8)
            VALUES (1.5)                            | VALUES (1.500)
            VALUES (5.0)                            | VALUES (-5.0)
            VALUES ('5'::jsonb)                     | VALUES ('-5'::jsonb)
            VALUES (interval '1 day')               | VALUES (interval '24 hours')
            VALUES (''::text)                       | VALUES (NULL::text)
            VALUES (''::bytea)                      | VALUES (NULL::bytea)
            VALUES ('a'::bpchar)                    | VALUES ('a '::bpchar)
            VALUES ('ab', 'c')                      | VALUES ('a', 'bc')
            VALUES ('x', 'x'), ('x', 'x')           | VALUES ('y', 'y'), ('y', 'y')
            VALUES (1, 2), (3, 4)                   | VALUES (1, 4), (3, 2)
            VALUES (1), (2), (2)                    | VALUES (1), (1), (2)
            VALUES ('[0:0]={1}'::int[])             | VALUES ('{1}'::int[])
            VALUES (timestamp '2000-01-01 00:00:00.000001') | VALUES (timestamp '2000-01-01 01:11:34.967296')
            VALUES (1)                              | VALUES (1.4::float8)
            VALUES (1.50::numeric(4,2))             | VALUES (1.501::float8)
            VALUES ('abc'::varchar(3))              | VALUES ('abcd'::text)
            VALUES (date '2020-01-01')              | VALUES (timestamp '2020-01-01 12:00')
            VALUES (0.1::float8)                    | VALUES (0.100001::float4)
            """)
    void differentRowsHaveDifferentDigests(String left, String right) {
        for (RowHash hash : RowHash.values()) {
            assertThat(agree(hash, left, left)).isTrue();
            assertThat(agree(hash, left, right)).isFalse();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            VALUES (1), (2)                         | VALUES (2), (1)
            VALUES (7)                              | VALUES (7::int8)
            VALUES (1000000000000000)               | VALUES (1e15::float8)
            VALUES (1.50::numeric(4,2))             | VALUES (1.5::float8)
            VALUES ('a'::char(3))                   | VALUES ('a'::text)
            VALUES ('{"a": 1}'::jsonb)              | VALUES ('{"a":1}'::text)
            VALUES (date '2020-01-01')              | VALUES (timestamp '2020-01-01')
            VALUES (0.1::float4)                    | VALUES (0.1::float4::float8)
            VALUES (true)                           | VALUES ('true'::text)
            """)
    void orderAndAChangedTypeAloneDoNotMatter(String left, String right) {
        assertThat(agree(RowHash.FAST, left, right)).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void everyColumnOfTheWidestTableCounts(RowHash hash) {
        String ones = "1, ".repeat(1599);
        assertThat(agree(hash, "VALUES (" + ones + "1)", "VALUES (" + ones + "2)"))
                .isFalse();
        assertThat(agree(hash, "VALUES (2, " + ones.substring(3) + "1)", "VALUES (" + ones + "1)"))
                .isFalse();
    }

    @Test
    void edgeValuesHashAlikeOnEveryVersionAndUnderAnySettings() {
        Set<Digest> digests = new HashSet<>();
        for (TestServer server : List.of(TestServer.oldest(), TestServer.source(), TestServer.newest())) {
            TestDatabase database = server.database();
            if (server == TestServer.newest()) {
                for (String setting : List.of(
                        "TimeZone = 'Asia/Tokyo'",
                        "IntervalStyle = iso_8601",
                        "extra_float_digits = -3",
                        "DateStyle = 'SQL, DMY'")) {
                    database.execute("ALTER DATABASE " + database.endpoint().database() + " SET " + setting);
                }
            }
            new Seeder(Datasets.named("types", List.of())).seed(database.endpoint(), Progress.SILENT);
            Table table = database.table("bench_types");
            try (Session session = Session.open(database.endpoint(), Side.SOURCE)) {
                digests.add(Comparison.of(table, table, RowHash.FAST).source().digest(session));
            }
        }
        assertThat(digests).singleElement().extracting(Digest::rows).isEqualTo(3000L);
    }

    @Test
    void databasesInDifferentEncodingsStillAgree() {
        String rows = "CREATE TABLE t AS VALUES ('café')";
        TestDatabase latin = TestServer.source()
                .databaseWith("TEMPLATE template0 ENCODING 'LATIN1'")
                .execute(rows);
        TestDatabase unicode = TestServer.source().database().execute(rows);
        try (Session source = latin.open();
                Session target = unicode.open()) {
            Comparison comparison =
                    Comparison.of(latin.table("t"), unicode.table("t"), RowHash.between(source, target));
            assertThat(comparison.source().digest(source))
                    .isEqualTo(comparison.target().digest(target));
        }
    }
}
