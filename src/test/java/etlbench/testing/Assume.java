package etlbench.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import etlbench.method.builtin.PgDumpRestore;
import etlbench.postgres.Programs;
import java.nio.file.Files;
import java.nio.file.Path;

/** What some tests need and not every machine has. CI has all the programs, so there a missing one fails. */
public final class Assume {
    private Assume() {}

    public static void programs(String... names) {
        for (String name : names) {
            available(Programs.onPath(name).isPresent(), name + " is not installed");
        }
    }

    public static void dumpPrograms() {
        available(
                new PgDumpRestore()
                        .obstacle(TestServer.source().cluster().installation().version())
                        .isEmpty(),
                "no pg_dump as new as the server");
    }

    public static void extension(String name) {
        available(
                TestServer.source()
                                .admin()
                                .number("SELECT count(*) FROM pg_available_extensions WHERE name = '" + name + "'")
                        == 1,
                name + " is not installed");
    }

    public static void available(boolean present, String reason) {
        if (System.getenv("BENCH_TEST_EVERYTHING") != null) {
            assertThat(present).as(reason).isTrue();
        }
        assumeTrue(present, reason);
    }

    /** A public sample file, from the folder beside the checkout. */
    public static Path sample(String path) {
        Path file = Path.of("../shared/data", path).toAbsolutePath();
        assumeTrue(Files.exists(file), "the public samples are not at " + file);
        return file;
    }
}
