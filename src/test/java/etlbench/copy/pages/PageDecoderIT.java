package etlbench.copy.pages;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.postgres.Session;
import etlbench.postgres.Table;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PageDecoderIT {
    @Test
    void aDamagedPageIsRefusedOrDecodedAndNeverBreaksTheDecoder() {
        TestDatabase database = TestServer.source().database().execute("""
                CREATE EXTENSION pageinspect;
                CREATE TABLE t (a int2, b text, c numeric, d interval, e float8, f uuid);

                INSERT INTO t SELECT g, repeat('x', nullif(g * 7 % 200, 7)), g / 7.0, g * interval '1 day', g, md5(g::text)::uuid FROM generate_series(1, 30) g""").execute("VACUUM t");
        Table table = database.table("t");
        try (Session session = database.open()) {
            PageDecoder decoder =
                    new RawPages(session, List.of(table)).decoder(table.heaps().get(0), table.columns());
            byte[] page = session.list("SELECT get_raw_page('t', 0)", row -> row.getBytes(1))
                    .get(0);
            assertThat(decoder.decode(page)).isEqualTo(30);

            Random random = new Random(1);
            int refused = 0;
            for (int round = 0; round < 20_000; round++) {
                byte[] damaged = page.clone();
                for (int count = 1 + random.nextInt(4); count > 0; count--) {
                    damaged[random.nextInt(random.nextBoolean() ? 150 : page.length)] = (byte) random.nextInt();
                }
                refused += decoder.decode(damaged) < 0 ? 1 : 0;
            }

            assertThat(refused).isBetween(5_000, 19_000);
            assertThat(decoder.decode(page)).isEqualTo(30);
            assertThat(decoder.decode(new byte[page.length]))
                    .as("a page that was never used")
                    .isNegative();
        }
    }
}
