package etlbench.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import etlbench.failure.Failure;
import etlbench.local.Cluster;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Endpoints;
import etlbench.progress.Progress;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import etlbench.verify.Selection;
import etlbench.verify.Verification;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Copies between two test databases, in this process and in tiny ranges, so that small tables are split. */
final class Migration {
    private static final long TINY_RANGES = 8192;

    private static final boolean PAGES_EVERYWHERE = "pages".equals(System.getProperty("reader"));

    TestDatabase source;
    TestDatabase target;
    Selection selection = Selection.EVERYTHING;
    CopyRequest.Mode mode = CopyRequest.Mode.REFUSE;
    CopyRequest.Reader reader = CopyRequest.Reader.SQL;
    int jobs = 2;
    boolean keepAccess = true;
    boolean verify = true;
    long rangeBytes = TINY_RANGES;
    OptionalLong rate = OptionalLong.empty();
    Optional<Fleet> fleet = Optional.empty();
    final List<String> notes = new CopyOnWriteArrayList<>();

    private static final class Killed extends RuntimeException {}

    /** Who copies. A plain owner may not set {@code session_replication_role}. */
    enum Role {
        SUPERUSER,
        OWNER
    }

    /** Between two new databases that belong to such a role. */
    static Migration as(Role role) {
        return as(role, "");
    }

    /** @param targetOptions for the target's CREATE DATABASE */
    static Migration as(Role role, String targetOptions) {
        return new Migration(
                database(TestServer.source(), role, ""), database(TestServer.target(), role, targetOptions));
    }

    private static TestDatabase database(TestServer server, Role role, String options) {
        String owner = role == Role.OWNER ? server.role("plain_owner", "") : Cluster.USER;
        return server.databaseWith("OWNER " + owner + " " + options).as(owner);
    }

    Migration() {
        this(TestServer.source().database(), TestServer.target().database());
    }

    Migration(TestDatabase source, TestDatabase target) {
        this.source = source;
        this.target = target;
        allowPages();
    }

    /** Both sides get the extension, so that their dumps stay alike. A standby, an ordinary role or a wrong address cannot. */
    private boolean allowPages() {
        try {
            if (PAGES_EVERYWHERE && source.endpoint().user().equals(Cluster.USER)) {
                Stream.of(source, target.as(Cluster.USER))
                        .forEach(side -> side.execute("CREATE EXTENSION IF NOT EXISTS pageinspect SCHEMA pg_catalog"));
                return true;
            }
        } catch (DatabaseFailure e) {
            return false;
        }
        return false;
    }

    Migration both(String sql) {
        return onSource(sql).onTarget(sql);
    }

    Migration onSource(String sql) {
        source.execute(sql);
        return this;
    }

    Migration onTarget(String sql) {
        target.execute(sql);
        return this;
    }

    Migration onTargetAsSuperuser(String sql) {
        target.as(Cluster.USER).execute(sql);
        return this;
    }

    Migration tables(String... tables) {
        selection = Selection.ofTables(List.of(tables));
        return this;
    }

    Migration excluding(List<String> tables, List<String> data) {
        selection = new Selection(
                selection.tables(), selection.schemas(), tables, data, selection.where(), selection.into());
        return this;
    }

    Migration where(String condition) {
        selection = new Selection(
                selection.tables(),
                selection.schemas(),
                selection.excluded(),
                selection.excludedData(),
                Optional.of(condition),
                selection.into());
        return this;
    }

    Migration into(String name) {
        selection = new Selection(
                selection.tables(),
                selection.schemas(),
                selection.excluded(),
                selection.excludedData(),
                selection.where(),
                Optional.of(name));
        return this;
    }

    Migration mode(CopyRequest.Mode chosen) {
        mode = chosen;
        return this;
    }

    /** With {@code -Dreader=pages}, every test whose source allows it reads pages, of tables that were just vacuumed. */
    private CopyRequest.Reader chosenReader() {
        if (reader == CopyRequest.Reader.PAGES || !allowPages()) {
            return reader;
        }
        source.texts(
                        "SELECT oid::regclass FROM pg_class WHERE relkind = 'r' AND oid >= 16384 AND relpersistence <> 't'")
                .forEach(table -> source.execute("VACUUM (SKIP_LOCKED, TRUNCATE off) " + table));
        return CopyRequest.Reader.PAGES;
    }

    Copy copy(Consumer<String> onStatus) {
        CopyRequest request = new CopyRequest(
                new Endpoints(source.endpoint(), target.endpoint()),
                selection,
                mode,
                chosenReader(),
                OptionalInt.of(jobs),
                keepAccess,
                verify,
                true,
                rate,
                OptionalLong.of(rangeBytes));
        return new Copy(request, fleet, new Progress() {
            @Override
            public void note(String line) {
                notes.add(line);
            }

            @Override
            public void status(String line) {
                onStatus.accept(line);
            }
        });
    }

    /** Copies to the end, after which nothing of ours may be left. */
    Summary run() {
        Summary summary = copy(status -> {}).run(plan -> {});
        assertThat(ledgers()).isEmpty();
        return summary;
    }

    /** The same, and the tables must then read the same on both sides. */
    Summary runAndCompare(String... tables) {
        Summary summary = run();
        for (String table : tables) {
            assertThat(target.rows(table)).as(table).isEqualTo(source.rows(table));
        }
        return summary;
    }

    /** Stops dead when the copy first reports a status that starts so. */
    void dieAt(String status) {
        assertThatThrownBy(() -> copy(line -> {
                            if (line.startsWith(status)) {
                                throw new Killed();
                            }
                        })
                        .run(plan -> {}))
                .isInstanceOf(Killed.class);
    }

    /** Runs slowly, and does something once so many pieces are in the ledger. */
    Summary runDisturbed(int pieces, Runnable disturbance) {
        AtomicBoolean disturbed = new AtomicBoolean();
        rate = OptionalLong.of(400_000);
        try {
            return copy(status -> {
                        if (status.startsWith("Copying")
                                && !disturbed.get()
                                && pieces() >= pieces
                                && !disturbed.getAndSet(true)) {
                            disturbance.run();
                        }
                    })
                    .run(plan -> {});
        } finally {
            rate = OptionalLong.empty();
            assertThat(disturbed).as("the copy was caught under way").isTrue();
        }
    }

    void dieAfterPieces(int pieces) {
        assertThatThrownBy(() -> runDisturbed(pieces, () -> {
                    throw new Killed();
                }))
                .isInstanceOf(Killed.class);
    }

    /** Refused with all these words, and the target's definitions and rows are as they were. */
    void isRefused(String... words) {
        String before = fingerprint();
        assertThatThrownBy(this::run)
                .isInstanceOfSatisfying(
                        Failure.class,
                        failure -> assertThat(failure.category())
                                .as(failure.getMessage())
                                .isEqualTo(Failure.Category.REFUSED))
                .hasMessageContainingAll(words);
        assertThat(fingerprint()).isEqualTo(before);
    }

    /** Ends in a failure with all these words. Neither that nor abandoning changes what the target had. */
    void failsAndChangesNothing(String... words) {
        List<String> before = dump();
        assertThatThrownBy(this::run).isInstanceOf(Failure.class).hasMessageContainingAll(words);
        abandonIfUnfinished();
        Dumps.assertSame(dump(), before);
    }

    /** Copies to the end, after which the two databases must dump alike. */
    Summary runAndCompareDumps() {
        Summary summary = run();
        Dumps.assertSame(dump(), Dumps.of(source));
        return summary;
    }

    List<String> dump(String... options) {
        return Dumps.of(target, options);
    }

    void abandonIfUnfinished() {
        if (!ledgers().isEmpty()) {
            abandon();
        }
    }

    List<String> abandon() {
        List<String> left = new Abandonment(target.endpoint(), selection, Progress.SILENT)
                .run()
                .orElseThrow();
        assertThat(ledgers()).isEmpty();
        return left;
    }

    /** Abandoning ends so, with all these words, and the target and its ledger are as they were. */
    void cannotBeAbandoned(Failure.Category category, String... words) {
        // A rollback does not take back the numbers of the ledger's steps.
        String[] options = {"--exclude-table-data=bench_ledger_*.step_number_seq"};
        List<String> before = dump(options);
        assertThatThrownBy(this::abandon)
                .isInstanceOfSatisfying(
                        Failure.class,
                        failure -> assertThat(failure.category())
                                .as(failure.getMessage())
                                .isEqualTo(category))
                .hasMessageContainingAll(words);
        Dumps.assertSame(dump(options), before);
    }

    Verification.Findings verification() {
        return new Verification(
                        new Endpoints(source.endpoint(), target.endpoint()), selection, OptionalInt.of(2), false, false)
                .run(Progress.SILENT);
    }

    List<String> ledgers() {
        return target.texts("SELECT nspname FROM pg_namespace WHERE nspname LIKE 'bench\\_ledger%'");
    }

    private long pieces() {
        return target
                .texts(
                        "SELECT schemaname FROM pg_tables WHERE schemaname ~ '^bench_ledger_[0-9a-f]+$' AND tablename = 'piece'")
                .stream()
                .mapToLong(schema -> target.number("SELECT count(*) FROM " + schema + ".piece"))
                .sum();
    }

    private String fingerprint() {
        return target.as(Cluster.USER).text("""
                SELECT concat(string_agg(concat(oid, relname, relfilenode, pg_relation_size(oid)), ',' ORDER BY oid))
                FROM pg_class WHERE oid >= 16384 AND relname NOT IN ('piece', 'step', 'claim')""");
    }
}
