package etlbench.copy;

import static etlbench.postgres.Sql.literal;
import static org.assertj.core.api.Assertions.assertThat;

import etlbench.failure.Failure;
import etlbench.postgres.Sql;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Copies that the previous release left unfinished, rebuilt from a record of what it really left. */
class ReleasedLedgerIT {
    private static final String LEDGER = "bench_ledger_5f98b9c21e378c18";
    private static final String ONE_PARENT =
            "UPDATE child SET parent = 1; UPDATE part SET parent = 1; DELETE FROM parent WHERE id > 1";

    private Migration migration = new Migration();

    private static String script(String name) {
        return Sql.script(ReleasedLedgerIT.class, "released/" + name);
    }

    private void leave(String... scripts) {
        migration.both(script("shop"));
        String source = migration.source.text("""
                SELECT format('%s (OID %s) of system %s', datname, oid, system_identifier)
                FROM pg_database, pg_control_system() WHERE datname = current_database()""");
        String pages = migration.source.text(
                "SELECT format('pages of %s in file %s', oid, relfilenode) FROM pg_class WHERE relname = 'child'");
        for (String name : scripts) {
            migration.onTarget(script(name)
                    .replace(":ledger", LEDGER)
                    .replace(":source", literal(source))
                    .replace(":pages", literal(pages)));
        }
    }

    private Summary finish(CopyRequest.Mode mode) {
        Summary summary = migration.mode(mode).run();
        Dumps.assertSame(Dumps.of(migration.target), Dumps.of(migration.source));
        return summary;
    }

    @Test
    void aFreshCopyResumesWithoutSendingItsRowsAgain() {
        leave("ledger", "filling", "fresh");
        assertThat(finish(CopyRequest.Mode.REFUSE).rowsSent()).isEqualTo(20_015 - 7424);
    }

    @Test
    void aFreshCopyIsAbandonedWithItsRepairsAndLargeObjects() {
        List<String> empty = Dumps.of(migration.target);
        leave("ledger", "filling", "fresh", "repair", "large-object");
        assertThat(migration.abandon()).isEmpty();
        Dumps.assertSame(Dumps.of(migration.target), empty);
    }

    @Test
    void aLargeObjectThatSomeoneHasWrittenToIsNotAbandoned() {
        leave("ledger", "filling", "fresh", "large-object");
        migration.onTarget("SELECT lo_put(70001, 0, 'y')").cannotBeAbandoned(Failure.Category.REFUSED, "70001");
    }

    @Test
    void aPlainOwnerCannotCheckItsLargeObjectsAndSoLeavesThem() {
        migration = Migration.as(Migration.Role.OWNER);
        leave("ledger", "filling", "fresh", "large-object");
        assertThat(migration.abandon()).singleElement().asString().contains("lo_unlink", "70001");
        assertThat(migration.target.texts("SELECT oid FROM pg_largeobject_metadata"))
                .containsExactly("70001");
    }

    @Test
    void aSyncWhoseTablesDisagreeIsNotAbandonedButResumes() {
        leave("ledger", "sync");
        migration
                .onSource(ONE_PARENT)
                .cannotBeAbandoned(
                        Failure.Category.FAILED,
                        "violates foreign key",
                        "ALTER TABLE public.part ADD CONSTRAINT part_parent_fkey",
                        "ALTER TABLE public.child VALIDATE CONSTRAINT child_parent_fkey",
                        LEDGER,
                        "--abandon again");
        finish(CopyRequest.Mode.SYNC);
    }

    @Test
    void aSyncIsAbandonedOnceItsTablesAgree() {
        leave("ledger", "sync");
        assertThat(migration.both(ONE_PARENT).abandon()).isEmpty();
        Dumps.assertSame(Dumps.of(migration.target), Dumps.of(migration.source));
    }

    @Test
    void anOverwriteResumes() {
        leave("ledger", "filling", "overwrite");
        finish(CopyRequest.Mode.OVERWRITE);
    }

    @Test
    void anOverwriteIsAbandonedAndSaysWhichRowsAreGone() {
        leave("ledger", "filling", "overwrite");
        assertThat(migration.abandon()).hasSize(3).allMatch(note -> note.contains("does not get back"));
        migration.onSource("TRUNCATE parent, child, part");
        Dumps.assertSame(Dumps.of(migration.target), Dumps.of(migration.source));
    }
}
