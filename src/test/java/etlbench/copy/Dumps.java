package etlbench.copy;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import etlbench.local.Cluster;
import etlbench.schema.DumpPrograms;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import etlbench.verify.Indexes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** {@code pg_dump} as the independent judge of whether two databases are the same. */
final class Dumps {
    private Dumps() {}

    /** Fails with only the entries that differ. */
    static void assertSame(List<String> found, List<String> expected) {
        assertThat(Indexes.surplus(found, expected))
                .as("in place of %s", Indexes.surplus(expected, found))
                .isEmpty();
        assertThat(Indexes.surplus(expected, found)).as("missing").isEmpty();
    }

    /** The entries of the dump, with the rows of each table sorted. */
    static List<String> of(TestDatabase database, String... options) {
        int version = TestServer.source().cluster().installation().version();
        List<String> command =
                new ArrayList<>(List.of(DumpPrograms.forServer(version).pgDump().toString()));
        command.addAll(List.of(options));
        String dump = database.as(Cluster.USER)
                .run(command.toArray(String[]::new))
                .replaceAll("(?m)^(\\\\(un)?restrict |-- Dumped |SET default_table).*\n?", "")
                .replaceAll("\n{2,}", "\n")
                .replace(database.endpoint().database(), "DATABASE");
        return Stream.of(dump.split("\n--\n-- (?=Name|Data for Name)"))
                .map(entry -> entry.startsWith("Data") ? entry.lines().sorted().collect(joining("\n")) : entry.strip())
                .sorted()
                .toList();
    }
}
