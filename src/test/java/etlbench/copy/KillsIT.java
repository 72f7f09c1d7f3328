package etlbench.copy;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.local.Cluster;
import etlbench.local.Installation;
import etlbench.postgres.Fingerprint;
import etlbench.postgres.Session;
import etlbench.testing.Assume;
import etlbench.testing.Await;
import etlbench.testing.Bench;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Kills the real command at random moments. {@code -Dkills=200} makes it a long run on a target in use, and {@code -DfreshKills=200} on an empty one. */
class KillsIT {
    private static final int KILLS = Integer.getInteger("kills", 12);
    private static final int FRESH_KILLS = Integer.getInteger("freshKills", 8);
    private static final long FIRST_GUESS_NANOSECONDS = 900_000_000;
    // The exit code of a process that SIGKILL has ended.
    private static final int KILLED = 137;
    private static final String SESSIONS =
            "FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'victim'";
    private static final String SHOP = """
            CREATE EXTENSION pageinspect;
            CREATE TABLE customer (id serial PRIMARY KEY, name text UNIQUE);
            CREATE TABLE sale (id serial PRIMARY KEY, customer int REFERENCES customer ON DELETE CASCADE, price numeric);
            CREATE INDEX ON sale (customer); CREATE INDEX ON sale (price);
            CREATE TABLE event (kind int, note text);
            CREATE VIEW takings AS SELECT sum(price) FROM sale;
            INSERT INTO customer (name) SELECT 'c' || g FROM generate_series(1, 30000) g;
            INSERT INTO sale (customer, price) SELECT 1 + g % 30000, g / 100.0 FROM generate_series(1, 100000) g;
            INSERT INTO event SELECT g % 1000, 'same' FROM generate_series(1, 100000) g""";

    private final Random random = new Random(Long.getLong("seed", 1));
    private final TestServer sourceServer = TestServer.named("killed source", Installation::preferred);
    private final TestServer targetServer = TestServer.named("killed target", Installation::preferred);

    @TempDir
    Path folder;

    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void nothingIsLostOrDoubledAndNoIndexIsMissing() {
        Assume.dumpPrograms();
        TestDatabase source = sourceServer.database().execute(SHOP).execute("VACUUM");
        // Kills fall anywhere within the time that an undisturbed copy takes here.
        new Bench(folder).between(source, targetServer.database()).run("copy").exits(0);
        long start = System.nanoTime();
        new Bench(folder).between(source, targetServer.database()).run("copy").exits(0);
        long nanoseconds = System.nanoTime() - start;

        int kills = 0;
        for (int round = 0; kills < FRESH_KILLS; round++) {
            boolean writes = round % 2 == 1;
            TestDatabase target = targetServer.database();
            Bench bench = bench(source, target);
            List<String> empty = Dumps.of(target);
            boolean everFinished = false;
            Bench.Result result = null;
            while (result == null) {
                // If a kill fell between the last commit and the exit, the writes after it are for --sync.
                awaitNoSessions(target);
                boolean finished = writes && !hasLedger(target);
                everFinished |= !hasLedger(target) && target.number("SELECT count(to_regclass('sale'))") == 1;
                Bench.Running running = bench.start(
                        "copy",
                        "--jobs=" + (1 + random.nextInt(3)),
                        random.nextBoolean() ? "--reader=pages" : "--reader=sql",
                        finished ? "--sync" : "--no-verify");
                LockSupport.parkNanos((long) (nanoseconds * (0.15 + random.nextDouble() * 0.75)));
                int victim = random.nextInt(8);
                if (!running.process().isAlive() || kills >= FRESH_KILLS) {
                    result = running.await();
                    continue;
                }
                kills++;
                if (victim < 5) {
                    running.kill();
                    if (writes) {
                        write(source, random);
                    }
                    // A sync of a finished copy has no empty target to go back to.
                    if (random.nextInt(5) == 0 && !everFinished && abandon(bench, target, List.of())) {
                        assertThat(Dumps.of(target)).isEqualTo(empty);
                    }
                } else {
                    killConnectionsOrAServer(victim == 5, source, target);
                    result = running.await();
                }
                result = result != null && couldNotStart(result) ? null : result;
            }
            result.exits(0);
            assertThat(Dumps.of(target).stream().map(KillsIT::summary))
                    .as("round " + round)
                    .containsExactlyElementsOf(
                            Dumps.of(source).stream().map(KillsIT::summary).toList());
            bench.run("verify", "--rows-only").exits(0);
            assertThat(target.number("SELECT nextval('customer_id_seq') - max(id) FROM customer"))
                    .isPositive();
            targetServer.admin().execute("DROP DATABASE " + target.endpoint().database());
        }
    }

    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void tablesThatHeldRowsAreAllOldOrAllNewAndNobodyElsesRowIsLost() {
        Assume.dumpPrograms();
        TestDatabase source = ownedDatabase(sourceServer);
        TestDatabase target = ownedDatabase(targetServer);
        Map<Refresh, Long> durations = new HashMap<>();
        int killsInARound = Math.max(2, Math.min(5, KILLS / Refresh.ALL.size()));
        try (OtherTenant other = new OtherTenant(target)) {
            int kills = 0;
            for (int round = 0; kills < KILLS; round++) {
                Refresh refresh = Refresh.ALL.get(round % Refresh.ALL.size());
                TestDatabase copier = random.nextBoolean() ? target : target.as(Cluster.USER);
                Round attempts = new Round(refresh, source, copier);
                int last = Math.min(KILLS, kills + killsInARound);
                while (kills < last && !attempts.isFinished()) {
                    kills += attempts.killWithin(durations.getOrDefault(refresh, FIRST_GUESS_NANOSECONDS)) ? 1 : 0;
                    other.assertNothingIsLost();
                }
                if (!attempts.isFinished()) {
                    durations.put(refresh, attempts.finish());
                }
                other.assertNothingIsLost();
                assertThat(target.rows("(SELECT id FROM audit WHERE id > 0)")).isEmpty();
            }
        }
    }

    private static TestDatabase ownedDatabase(TestServer server) {
        String owner = server.role("plain_owner", "");
        return server.databaseWith("OWNER " + owner).as(owner).execute(Refresh.DEFINITION);
    }

    /** The attempts to bring one change of the source over. */
    private final class Round {
        private final Refresh refresh;
        private final TestDatabase source;
        private final TestDatabase target;
        private final Bench bench;
        private final List<String> old;
        private List<String> wanted;
        private boolean finished;

        Round(Refresh refresh, TestDatabase source, TestDatabase target) {
            this.refresh = refresh;
            this.source = source;
            this.target = target;
            this.bench = bench(source, target);
            this.old = refresh.dump(target);
            refresh.changeRows(source, random);
            refresh.changeDefinitions(source, random);
            this.wanted = refresh.dump(source);
        }

        boolean isFinished() {
            return finished;
        }

        /** Returns false if the command ended first. */
        boolean killWithin(long nanoseconds) {
            Bench.Running running = start();
            LockSupport.parkNanos((long) (nanoseconds * (0.1 + random.nextDouble())));
            int victim = random.nextInt(10);
            boolean alive = running.process().isAlive();
            if (alive && victim >= 7) {
                killConnectionsOrAServer(victim == 7, source, target);
            }
            // A client that outlives its server tries again.
            Bench.Result result = victim < 7 || random.nextBoolean() ? running.kill() : running.await();
            if (result.exitCode() != KILLED && !couldNotStart(result)) {
                requireNew(result);
                return alive;
            }
            awaitNoSessions(target);
            List<String> found = refresh.dump(target);
            assertThat(found).as(this + "\n" + result.err()).isIn(old, wanted);
            if (random.nextInt(3) == 0 && abandon(bench, target, refresh.selection())) {
                assertThat(refresh.dump(target)).as(this + ", abandoned").isEqualTo(found);
            }
            finished = found.equals(wanted) && !hasLedger(target);
            if (found.equals(old) && random.nextInt(4) == 0) {
                refresh.changeRows(source, random);
                wanted = refresh.dump(source);
            }
            return true;
        }

        /** Returns how long that took. */
        long finish() {
            Bench.Running running = start();
            long start = System.nanoTime();
            Bench.Result result = running.await();
            long nanoseconds = System.nanoTime() - start;
            requireNew(result);
            return nanoseconds;
        }

        /** Returns once the command has connected, since a kill before that shows nothing. */
        private Bench.Running start() {
            Bench.Running running = bench.start(Stream.of(
                            List.of("copy", "--jobs=" + (1 + random.nextInt(3))), refresh.flags(), refresh.selection())
                    .flatMap(List::stream)
                    .toArray(String[]::new));
            try (Session watcher = target.open()) {
                Await.until(
                        "the copy has connected",
                        () -> !running.process().isAlive() || watcher.number("SELECT count(*) " + SESSIONS) > 0);
            }
            return running;
        }

        private void requireNew(Bench.Result result) {
            assertThat(result.exitCode()).as(this + "\n" + result.err()).isZero();
            assertThat(refresh.dump(target)).as(toString()).containsExactlyElementsOf(wanted);
            assertThat(hasLedger(target)).as(toString()).isFalse();
            finished = true;
        }

        @Override
        public String toString() {
            return refresh + " as " + target.endpoint().user();
        }
    }

    /** The command's sessions get a name by which they can be told from the test's. */
    private Bench bench(TestDatabase source, TestDatabase target) {
        return new Bench(folder).between(named(source), named(target));
    }

    private static TestDatabase named(TestDatabase database) {
        return new TestDatabase(database.endpoint().withOption("application_name", "victim"));
    }

    private void killConnectionsOrAServer(boolean connections, TestDatabase source, TestDatabase target) {
        if (connections) {
            (random.nextBoolean() ? source : target)
                    .as(Cluster.USER)
                    .execute("SELECT pg_terminate_backend(pid) " + SESSIONS);
        } else {
            TestServer server = random.nextInt(4) == 0 ? sourceServer : targetServer;
            server.crash();
            server.start();
        }
    }

    /** A server that is down at the very start is refused, not waited for. */
    private static boolean couldNotStart(Bench.Result result) {
        return result.err().contains("bench: Cannot connect");
    }

    /** A killed client's last statement may be a commit that is still under way. */
    private static void awaitNoSessions(TestDatabase target) {
        Await.until("the killed client's sessions have ended", () -> target.number("SELECT count(*) " + SESSIONS) == 0);
    }

    private static boolean hasLedger(TestDatabase target) {
        return target.number("SELECT count(*) FROM pg_namespace WHERE nspname ~ '^bench_'") > 0;
    }

    /** Returns whether there was a copy to abandon. */
    private static boolean abandon(Bench bench, TestDatabase target, List<String> selection) {
        awaitNoSessions(target);
        if (!hasLedger(target)) {
            return false;
        }
        bench.run(Stream.concat(Stream.of("copy", "--abandon"), selection.stream())
                        .toArray(String[]::new))
                .exits(0);
        assertThat(hasLedger(target)).isFalse();
        return true;
    }

    /** A dump's entry in one line. It leaves out a sequence's value, which a crash moves on, on either side. */
    static String summary(String entry) {
        return Fingerprint.of(entry.replaceAll("setval\\(.*", "")) + " "
                + entry.lines()
                        .filter(line -> line.contains("Name: "))
                        .findFirst()
                        .orElse("");
    }

    private static void write(TestDatabase source, Random random) {
        int one = 1 + random.nextInt(30000);
        source.execute("""
                UPDATE sale SET price = price + 1 WHERE id %% 997 = %1$d %% 997; DELETE FROM customer WHERE id = %1$d;
                INSERT INTO customer (name) VALUES ('new %2$d'); DELETE FROM event WHERE ctid = (SELECT ctid FROM event WHERE kind = %1$d %% 1000 LIMIT 1)""".formatted(one, random.nextLong()));
        source.execute(random.nextInt(6) == 0 ? "VACUUM FULL sale" : "VACUUM");
    }
}
