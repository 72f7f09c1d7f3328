package etlbench.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import etlbench.failure.Failure;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import java.time.Instant;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TableLoaderIT {
    private record Reading(int sensor, Instant at, double value) {}

    private final TestDatabase database = TestServer.target()
            .database()
            .execute(
                    "CREATE TABLE readings (id serial, sensor int2, at timestamptz, value numeric, tags text[], extra jsonb)");

    private TableLoader loader(String... columns) {
        return new TableLoader(database.endpoint().url(), "readings", List.of(columns));
    }

    @Test
    void anyIteratorLoadsThroughAFunction() {
        Iterator<Reading> readings = IntStream.range(0, 60_000)
                .mapToObj(n -> new Reading(n % 3, Instant.ofEpochSecond(n), n / 10.0))
                .iterator();
        long rows = loader("sensor", "at", "value")
                .load(
                        readings,
                        reading -> reading.sensor() == 0
                                ? null
                                : List.of(reading.sensor(), reading.at(), reading.value()));

        assertThat(rows)
                .isEqualTo(40_000)
                .isEqualTo(database.number("SELECT count(*) FROM readings WHERE value * 10 = extract(epoch FROM at)"));
    }

    @Test
    void listsAndMapsBecomeArraysAndJson() {
        loader("tags", "extra", "sensor")
                .load(List.of(Arrays.asList(List.of("a", "b c"), Map.of("k", true), null))
                        .iterator());
        assertThat(database.text("SELECT concat(tags, extra, sensor) FROM readings"))
                .isEqualTo("{a,\"b c\"}{\"k\": true}");
    }

    @Test
    void aFailureLoadsNothing() {
        assertThatThrownBy(() -> loader("sensor")
                        .load(IntStream.range(0, 100_000).iterator(), n -> List.of(n == 99_999 ? 2.5 : 1.0)))
                .isInstanceOf(Failure.class)
                .hasMessageContainingAll("record 100,000", "column sensor", "2.5");
        assertThatThrownBy(() ->
                        loader("sensor").load(IntStream.range(0, 100_000).iterator(), n -> List.of(1 / (99_999 - n))))
                .isInstanceOf(ArithmeticException.class);
        assertThat(database.rows("readings")).isEmpty();
    }
}
