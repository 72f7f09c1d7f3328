package etlbench.harness;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import etlbench.postgres.Endpoint;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.testing.TestServer;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DelayedLinkIT {
    @Test
    void everyRoundTripTakesAtLeastTheDelayAndNoByteChanges() {
        Endpoint database = TestServer.source().admin().endpoint();
        try (DelayedLink link = new DelayedLink(database, Duration.ofMillis(30));
                Session session = Session.open(link.entrance(), Side.SOURCE)) {
            long start = System.nanoTime();
            for (int trip = 0; trip < 5; trip++) {
                session.execute("SELECT");
            }
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(150));

            String large =
                    IntStream.range(0, 300_000).mapToObj(Integer::toString).collect(joining());
            assertThat(session.text("SELECT ?::text", large).equals(large)).isTrue();
        }
    }
}
