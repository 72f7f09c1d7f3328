package etlbench.cli;

import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** {@code bench csv}, which only holds its subcommands. */
@Command(
        description = "Work on large CSV files, with ScaleETL's flags and files.",
        footer = "  bench csv transform --file-path products.csv --transform-type parquet")
final class CsvCommand {
    private static final List<String> COMMANDS = List.of("partition", "transform", "search", "view", "load", "clean");

    private CsvCommand() {}

    /** With only the subcommand that is named, since reading each one's flags takes time. */
    static CommandLine of(String[] arguments) {
        CommandLine csv = new CommandLine(new CsvCommand());
        for (String name : arguments.length > 1 && COMMANDS.contains(arguments[1]) ? List.of(arguments[1]) : COMMANDS) {
            csv.addSubcommand(
                    name,
                    switch (name) {
                        case "partition" -> new CsvPartitionCommand();
                        case "transform" -> new CsvTransformCommand();
                        case "search" -> new CsvSearchCommand();
                        case "view" -> new CsvViewCommand();
                        case "load" -> new CsvLoadCommand();
                        default -> new CsvCleanCommand();
                    });
        }
        // A pattern may look like a flag, as -high does like -h.
        return csv.setAllowOptionsAsOptionParameters(arguments.length > 1 && arguments[1].equals("search"));
    }
}
