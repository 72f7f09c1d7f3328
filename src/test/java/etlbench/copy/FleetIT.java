package etlbench.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import etlbench.failure.Failure;
import etlbench.testing.Assume;
import etlbench.testing.Await;
import etlbench.testing.TestServer;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the engine promises to any fleet. SparkIT has the real one. */
class FleetIT {
    private static final String TABLE = "CREATE TABLE t (id int, note text)";
    private static final String ROWS = "INSERT INTO t SELECT g, repeat('n', 100) FROM generate_series(1, 4000) g";

    private static final String CHECK =
            "CREATE OR REPLACE FUNCTION fits(int) RETURNS bool LANGUAGE sql AS $$SELECT %s$$";

    private final ThreadFleet fleet = new ThreadFleet(1);

    private Migration migration() {
        Migration migration = new Migration().both(TABLE).onSource(ROWS);
        migration.fleet = Optional.of(fleet);
        return migration;
    }

    /** Both tables have the same check, whose function only the target fills with this. */
    private Migration checkingOnTarget(String expression) {
        return migration()
                .both(CHECK.formatted("true")
                        + "; CREATE DOMAIN checked AS int CHECK (fits(VALUE)); ALTER TABLE t ALTER id TYPE checked")
                .onTarget("CREATE SEQUENCE seen;" + CHECK.formatted(expression))
                .tables("t");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void shipmentsThatAllRunThreeTimesAtOnceBringEachRowOnce(boolean oldSource) {
        Migration migration = new Migration(
                        (oldSource ? TestServer.oldest() : TestServer.source()).database(),
                        TestServer.target().database())
                .both(TABLE + "; CREATE TABLE keyed (id int PRIMARY KEY)")
                .onSource(ROWS + "; INSERT INTO keyed SELECT generate_series(1, 100)");
        migration.fleet = Optional.of(new ThreadFleet(3));
        migration.verify = false;

        assertThat(migration.runAndCompare("t", "keyed").rowsSent()).isEqualTo(4100);
    }

    @Test
    void aDeliveryThatLosesTheRaceForManyEmptyRangesDoesNotGiveUp() {
        Migration migration = migration().tables("t").where("id = 4000");
        migration.fleet = Optional.of(new ThreadFleet(3));
        migration.jobs = 1;

        assertThat(migration.run().rowsSent()).isEqualTo(1);
    }

    @Test
    void moreJobsThanTheServersHaveRoomForAreRefused() {
        Migration migration = migration();
        migration.jobs = (int) migration.target.number("SHOW max_connections") * 6 / 10;

        migration.isRefused("Pass --jobs");
    }

    @Test
    void aTableThatIsEmptiedToBeFrozenSurvivesItsSecondDelivery() {
        Assume.dumpPrograms();
        Migration migration = new Migration().onSource(TABLE + ";" + ROWS.replace("4000", "12000"));
        migration.fleet = Optional.of(new ThreadFleet(2));
        migration.rangeBytes = 8 << 20;
        migration.verify = false;

        assertThat(migration.runAndCompare("t").rowsSent()).isEqualTo(12000);
    }

    @Test
    void aConditionAndTheReaderOfPagesTravelToo() {
        Migration filtered = migration().tables("t").where("id <= 10 AND now() > '2000-01-01'");
        assertThat(filtered.run().rowsSent()).isEqualTo(10);

        Migration paged = migration().both("CREATE EXTENSION pageinspect").onSource("VACUUM t");
        paged.reader = CopyRequest.Reader.PAGES;
        assertThat(paged.runAndCompare("t").rowsFromPages()).isEqualTo(4000);
    }

    @Test
    void aShipmentThatOutlivesItsCopyWritesNothing() {
        Migration migration = migration();
        migration.runAndCompare("t");
        Shipment late = ThreadFleet.unpack(fleet.sent.get(1));
        migration.onTarget("TRUNCATE t");
        migration.fleet = Optional.empty();
        migration.verify = false;

        // The same job runs again, so there is a ledger that it could write to.
        migration.runDisturbed(
                1,
                () -> assertThat(late.run())
                        .isInstanceOfSatisfying(
                                Shipment.Failed.class,
                                failed -> assertThat(failed.failure()).hasMessageContaining("is not running")));

        assertThat(migration.target.rows("t")).isEqualTo(migration.source.rows("t"));
    }

    @Test
    void anExecutorThatLosesItsConnectionGoesOnUnderTheSameSnapshot() {
        Migration migration = checkingOnTarget(
                "CASE WHEN nextval('seen') = 500 THEN pg_terminate_backend(pg_backend_pid()) ELSE true END");
        migration.verify = false;

        assertThat(migration.runAndCompare("t").rowsSent()).isEqualTo(4000);
        assertThat(migration.target.number("SELECT last_value FROM seen")).isGreaterThan(4000);
        assertThat(migration.notes).noneMatch(note -> note.contains("Trying again"));
    }

    @Test
    void aRowThatTheTargetRefusesIsNamedAndTheCopyContinuesWithoutTheFleet() {
        Migration migration = checkingOnTarget("$1 < 3000");
        assertThatThrownBy(migration::run)
                .hasMessageContainingAll("Copying public.t", "violates check", "The same command");

        migration.onTarget(CHECK.formatted("true")).fleet = Optional.empty();
        assertThat(migration.runAndCompare("t").rowsSent()).isLessThan(2000);
    }

    @Test
    void executorsThatCannotConnectAreFoundBeforeAnythingIsChanged() {
        Migration migration = migration();
        String role = TestServer.target().role("shut_out", "");
        fleet.beforeEach = () -> TestServer.target().admin().execute("ALTER ROLE " + role + " NOLOGIN");
        migration.onTarget("ALTER TABLE t OWNER TO " + role + "; GRANT CREATE ON DATABASE "
                + migration.target.endpoint().database() + " TO " + role);
        migration.target = migration.target.as(role);

        migration.isRefused("An executor cannot join the copy", "not permitted to log in");
    }

    @Test
    void aFleetThatCannotRunAnythingIsARefusal() {
        fleet.beforeEach = () -> {
            throw Failure.failed("No executor.");
        };

        migration().isRefused("No executor.");
    }

    @Test
    void theDriverReadsATableThatSomeonesDdlHasQueuedFor() {
        Migration migration = migration();
        AtomicReference<CompletableFuture<?>> ddl = new AtomicReference<>();

        migration.copy(status -> {}).run(plan -> {
            ddl.set(CompletableFuture.runAsync(
                    () -> migration.onSource("ALTER TABLE t SET (user_catalog_table = off)")));
            Await.until(
                    "the DDL waits",
                    () -> migration.source.number("SELECT count(*) FROM pg_locks WHERE NOT granted") > 0);
        });

        ddl.get().join();
        assertThat(migration.target.rows("t")).isEqualTo(migration.source.rows("t"));
    }
}
