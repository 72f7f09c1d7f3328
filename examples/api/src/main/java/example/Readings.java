package example;

import etlbench.api.Migration;
import etlbench.api.TableLoader;
import etlbench.failure.Failure;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Appends a day of readings to a table in SOURCEDB, brings TARGETDB up to date, and compares the two. It expects:
 *
 * <pre>CREATE TABLE readings (id bigserial PRIMARY KEY, sensor integer, at timestamptz, value float8)</pre>
 */
public final class Readings {
    private static final Instant MIDNIGHT = Instant.parse("2026-01-01T00:00:00Z");

    private record Reading(int sensor, Instant at, double value) {}

    private Readings() {}

    public static void main(String[] arguments) {
        try {
            System.exit(run(System.getenv("SOURCEDB"), System.getenv("TARGETDB")) ? 0 : 1);
        } catch (Failure failure) {
            System.err.println(failure.getMessage());
            System.exit(1);
        }
    }

    private static boolean run(String source, String target) {
        Migration migration = new Migration(source, target).tables("readings").withoutOwners();

        List<Reading> day = IntStream.range(0, 24 * 60)
                .mapToObj(minute -> new Reading(7, MIDNIGHT.plusSeconds(60L * minute), minute / 4.0))
                .toList();
        long loaded = new TableLoader(source, "readings", List.of("sensor", "at", "value"))
                .load(day.iterator(), reading -> List.of(reading.sensor(), reading.at(), reading.value()));
        System.out.println("Loaded " + loaded + " rows.");

        System.out.println("Sent " + migration.sync().rowsSent() + " rows.");

        Migration.Compared compared = migration.verify();
        compared.differences().forEach(System.out::println);
        System.out.println((compared.isEqual() ? "Equal: " : "Not equal: ") + compared.rows() + " rows.");
        return compared.isEqual();
    }
}
