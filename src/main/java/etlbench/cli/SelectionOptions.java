package etlbench.cli;

import etlbench.verify.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that {@code copy} and {@code verify} share. */
final class SelectionOptions {
    @Option(names = "--table", paramLabel = "T", description = "This table, with its partitions and heirs. Repeatable.")
    private List<String> tables = new ArrayList<>();

    @Option(
            names = "--schema",
            paramLabel = "S",
            description = "All in this schema. Repeatable. With neither flag: the whole database.")
    private List<String> schemas = new ArrayList<>();

    @Option(
            names = "--exclude",
            paramLabel = "PATTERN",
            description = "Leave out the tables that match, such as 'audit.*'. Repeatable.")
    private List<String> excluded = new ArrayList<>();

    @Option(names = "--exclude-data", paramLabel = "PATTERN", description = "Leave out only their rows. Repeatable.")
    private List<String> excludedData = new ArrayList<>();

    @Option(
            names = "--where",
            paramLabel = "SQL",
            description = "Only the rows that meet this condition, in every selected table.")
    private @Nullable String where;

    @Option(names = "--into", paramLabel = "NAME", description = "The target's name for the one selected table.")
    private @Nullable String into;

    @Option(
            names = "--jobs",
            paramLabel = "N",
            converter = Quantities.Count.class,
            description =
                    "Workers, each with a connection to both servers. Default: by the cores and the free connections, at most 8.")
    private @Nullable Integer jobs;

    Selection selection() {
        return new Selection(
                tables, schemas, excluded, excludedData, Optional.ofNullable(where), Optional.ofNullable(into));
    }

    OptionalInt jobs() {
        return jobs == null ? OptionalInt.empty() : OptionalInt.of(jobs);
    }
}
