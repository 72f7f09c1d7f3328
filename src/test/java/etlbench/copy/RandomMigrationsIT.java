package etlbench.copy;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.testing.Assume;
import etlbench.testing.Samples;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Random schema changes on either side, with {@code pg_dump} as the judge of {@code verify} and of {@code --mirror}. For
 * a long run, set {@code -Dmigrations=200} and {@code -Dseed=7}.
 */
class RandomMigrationsIT {
    private static final int ROUNDS = Integer.getInteger("migrations", 5);
    private static final int MOST_CHANGES_IN_A_ROUND = 6;

    private final long seed = Long.getLong("seed", 1);
    private final Random random = new Random(seed);
    private final Migration migration = new Migration();
    private final List<String> history = new ArrayList<>();
    private int number = 100;

    @BeforeEach
    void createRoles() {
        Assume.dumpPrograms();
        for (TestServer server : List.of(TestServer.source(), TestServer.target())) {
            server.role("alice", "");
            server.role("bob", "");
        }
        migration.rangeBytes = 1 << 20;
    }

    @Test
    void pagila() {
        Assume.programs("psql");
        Samples.load(migration.source, "pagila");
        migrateAndMirror();
    }

    @Test
    void oneOfEachKindOfObject() {
        migration.onSource(Sql.script(RandomMigrationsIT.class, "everything"));
        migrateAndMirror();
    }

    private void migrateAndMirror() {
        migration.run();
        for (int round = 0; round < ROUNDS; round++) {
            history.clear();
            try {
                playRound(round % 2 == 0 ? CopyRequest.Mode.MIRROR : CopyRequest.Mode.MIRROR_SYNC);
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError(
                        "Seed " + seed + ", round " + round + ", after:\n" + String.join("\n", history) + "\n" + e, e);
            }
        }
    }

    private void playRound(CopyRequest.Mode mode) {
        change();
        boolean alike = Dumps.of(migration.source, "--schema-only").equals(Dumps.of(migration.target, "--schema-only"));
        assertThat(migration.verification().differences().isEmpty())
                .as("verify finds the two sides equal")
                .isEqualTo(alike);
        // Changes get in each other's way only if one mirror has several to bring over.
        for (int more = random.nextInt(MOST_CHANGES_IN_A_ROUND); more > 0; more--) {
            change();
        }
        history.add(mode.toString());
        migration.mode(mode).run();
        Dumps.assertSame(Dumps.of(migration.target, "--schema-only"), Dumps.of(migration.source, "--schema-only"));
        assertThat(migration.verification().differences()).isEmpty();
    }

    /** Picks a kind of change first, so that the rare kinds get their turn. */
    private void change() {
        boolean onSource = random.nextInt(4) > 0;
        TestDatabase database = onSource ? migration.source : migration.target;
        try (Session session = database.open()) {
            Map<String, List<String>> byKind = new TreeMap<>();
            session.each(
                    Sql.script(RandomMigrationsIT.class, "migrations").replace(":n", Integer.toString(number++)),
                    row -> byKind.computeIfAbsent(row.getString(1), kind -> new ArrayList<>())
                            .add(row.getString(2)));
            List<List<String>> kinds = List.copyOf(byKind.values());
            String sql;
            do {
                sql = pick(pick(kinds));
            } while (!succeeds(session, sql));
            history.add((onSource ? "source: " : "target: ") + sql);
        }
    }

    private static boolean succeeds(Session session, String sql) {
        try {
            session.transaction(() -> session.execute(sql));
            return true;
        } catch (DatabaseFailure e) {
            return false;
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
