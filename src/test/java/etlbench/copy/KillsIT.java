package etlbench.copy;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.local.Installation;
import etlbench.postgres.Fingerprint;
import etlbench.testing.Assume;
import etlbench.testing.Await;
import etlbench.testing.Bench;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Kills the real command at random moments. {@code -Dkills=200} makes it a long run. */
class KillsIT {
    private static final int KILLS = Integer.getInteger("kills", 14);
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

    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void nothingIsLostOrDoubledAndNoIndexIsMissing(@TempDir Path folder) {
        Assume.dumpPrograms();
        Random random = new Random(Long.getLong("seed", 1));
        TestServer sourceServer = TestServer.named("killed source", Installation::preferred);
        TestServer targetServer = TestServer.named("killed target", Installation::preferred);
        TestDatabase source = sourceServer.database().execute(SHOP).execute("VACUUM");
        // Kills fall anywhere within the time that an undisturbed copy takes here.
        new Bench(folder).between(source, targetServer.database()).run("copy").exits(0);
        long start = System.nanoTime();
        new Bench(folder).between(source, targetServer.database()).run("copy").exits(0);
        long nanoseconds = System.nanoTime() - start;

        int kills = 0;
        for (int round = 0; kills < KILLS; round++) {
            boolean writes = round % 2 == 1;
            TestDatabase target = targetServer.database();
            Bench bench = new Bench(folder).between(source, target);
            Bench.Result result = null;
            while (result == null) {
                // If a kill fell between the last commit and the exit, the writes after it are for --sync.
                Await.until(
                        "a killed client's last commit is through",
                        () -> target.number(
                                        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND query = 'COMMIT'")
                                == 0);
                boolean finished = writes
                        && target.number("SELECT count(*) FROM pg_namespace WHERE nspname ~ '^bench_ledger'") == 0;
                Bench.Running running = bench.start(
                        "copy",
                        "--jobs=" + (1 + random.nextInt(3)),
                        random.nextBoolean() ? "--reader=pages" : "--reader=sql",
                        finished ? "--sync" : "--no-verify");
                LockSupport.parkNanos((long) (nanoseconds * (0.15 + random.nextDouble() * 0.75)));
                int victim = random.nextInt(8);
                if (!running.process().isAlive() || kills >= KILLS) {
                    result = running.await();
                    continue;
                }
                kills++;
                if (victim < 5) {
                    running.kill();
                    if (writes) {
                        write(source, random);
                    }
                } else if (victim == 5) {
                    (random.nextBoolean() ? source : target)
                            .execute(
                                    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()");
                    result = running.await();
                } else {
                    TestServer server = random.nextInt(4) == 0 ? sourceServer : targetServer;
                    server.crash();
                    server.start();
                    result = running.await();
                }
                // A server that is down at the very start is refused, not waited for.
                result = result != null && result.err().contains("bench: Cannot connect") ? null : result;
            }
            result.exits(0);
            assertThat(Dumps.of(target).stream().map(KillsIT::withoutSequenceValue))
                    .as("round " + round)
                    .containsExactlyElementsOf(Dumps.of(source).stream()
                            .map(KillsIT::withoutSequenceValue)
                            .toList());
            bench.run("verify", "--rows-only").exits(0);
            assertThat(target.number("SELECT nextval('customer_id_seq') - max(id) FROM customer"))
                    .isPositive();
            targetServer.admin().execute("DROP DATABASE " + target.endpoint().database());
        }
    }

    /** A crash moves a sequence on, on either side. */
    private static String withoutSequenceValue(String entry) {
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
