package etlbench.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import etlbench.failure.Failure;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import org.junit.jupiter.api.Test;

class MigrationIT {
    private static final String TABLES =
            "CREATE TABLE a (id int PRIMARY KEY, note text); CREATE SCHEMA other; CREATE TABLE other.b (id int);";

    @Test
    void itCopiesWhatIsSelectedAndChangesOtherRowsOnlyWhenToldToSync() {
        TestDatabase source = TestServer.source()
                .database()
                .execute(TABLES + "INSERT INTO a VALUES (1, 'one'), (2, 'two'); INSERT INTO other.b VALUES (3)");
        TestDatabase target = TestServer.target().database().execute(TABLES);
        Migration whole =
                new Migration(source.endpoint().url(), target.endpoint().url());
        Migration migration = whole.tables("a");

        assertThat(migration.copy().rowsSent()).isEqualTo(2);
        assertThat(migration.verify().isEqual()).isTrue();
        assertThat(whole.schemas("other").verify().differences().toString()).contains("other.b");

        target.execute("UPDATE a SET note = 'private' WHERE id = 2");
        assertThat(migration.verify().isEqual()).isFalse();
        assertThat(migration.verify().differences().toString()).doesNotContain("private");
        assertThatThrownBy(migration::copy).isInstanceOf(Failure.class);
        assertThat(target.rows("a")).contains("(2,private)");

        migration.sync();
        assertThat(target.rows("a")).isEqualTo(source.rows("a"));
        target.execute("GRANT SELECT ON a TO PUBLIC");
        assertThat(migration.verify().differences()).singleElement().asString().contains("SELECT to PUBLIC");
        assertThat(migration.withoutOwners().verify().isEqual()).isTrue();
        assertThatThrownBy(whole::tables).isInstanceOf(IllegalArgumentException.class);
    }
}
