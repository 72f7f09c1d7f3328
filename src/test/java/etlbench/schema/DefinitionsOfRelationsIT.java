package etlbench.schema;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.postgres.Session;
import etlbench.postgres.TableName;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import java.util.List;
import org.junit.jupiter.api.Test;

class DefinitionsOfRelationsIT {
    private static final List<TableName> TABLE = List.of(new TableName("public", "T"));

    private final TestDatabase database = TestServer.source()
            .database()
            .execute(
                    "CREATE TABLE \"T\" (id serial PRIMARY KEY); CREATE TABLE other (id serial); CREATE VIEW v AS TABLE other");

    @Test
    void theyAreTheRelationsAndTheirSequencesAsTheTransactionHasThem() {
        try (Session session = database.open()) {
            session.execute("BEGIN");
            Definitions before = Definitions.ofRelations(session, TABLE);
            assertThat(before.entries())
                    .map(entry -> entry.object().name())
                    .containsOnly("public.\"T\"", "public.\"T_id_seq\"");
            session.execute("CREATE INDEX i ON \"T\" (id); CREATE INDEX ON other (id)");
            assertThat(before.differences(Definitions.ofRelations(session, TABLE)))
                    .singleElement()
                    .satisfies(difference -> {
                        assertThat(difference.part()).isEqualTo(Definitions.Part.INDEX);
                        assertThat(difference.source()).isEmpty();
                        assertThat(difference.target().orElseThrow().oid())
                                .isEqualTo(session.number("SELECT 'i'::regclass::oid"));
                    });
        }
    }

    @Test
    void readingLeavesNoLockAndNoSetting() {
        try (Session session = database.open()) {
            session.execute("BEGIN; SET LOCAL TimeZone = 'Asia/Tokyo'");
            assertThat(Definitions.read(session).entries())
                    .anyMatch(entry -> entry.text().contains("FROM public.other"));
            assertThat(database.number(
                            "SELECT count(*) FROM pg_locks WHERE relation IN ('other'::regclass, 'v'::regclass)"))
                    .isZero();
            assertThat(session.text("SELECT current_setting('search_path') || ' ' || current_setting('TimeZone')"))
                    .isEqualTo("public Asia/Tokyo");
        }
    }
}
