package etlbench.cli;

import static java.util.Objects.requireNonNullElse;

import etlbench.csvtool.Schema;
import etlbench.csvtool.Transform;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A {@code bench csv} command that looks into the fields. */
abstract class CsvParsingCommand extends CsvReadingCommand {
    private static final Path DEFAULT_SCHEMA = Path.of("schema.yaml");

    @Option(
            names = "--schema-path",
            paramLabel = "FILE",
            description =
                    "The columns and their types. Default: schema.yaml if there is one, or else all columns as strings.")
    private @Nullable Path schemaFile;

    @Option(
            names = "--batch-size",
            paramLabel = "N",
            converter = Quantities.Count.class,
            description = "Partitions in a folder of segments, and the most threads to use. Default: 5.")
    int batchSize = 5;

    @Option(
            names = "--segment-size",
            paramLabel = "ROWS",
            converter = Quantities.Count.class,
            description = "Rows in a segment. Default: 10000; for DynamoDB, 25 at most.")
    int segmentRows = Transform.DEFAULT_SEGMENT_ROWS;

    @Option(names = "--overwrite", description = "Replace output that bench did not write, and keep no copy.")
    boolean overwrite;

    Schema schema() {
        return schemaFile == null && !Files.exists(DEFAULT_SCHEMA)
                ? Schema.NONE
                : Schema.read(requireNonNullElse(schemaFile, DEFAULT_SCHEMA));
    }
}
