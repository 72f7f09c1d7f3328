package etlbench.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import etlbench.csvtool.CsvInput;
import etlbench.csvtool.Schema;
import etlbench.format.csv.CsvOptions;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A {@code bench csv} command that reads its input. */
abstract class CsvReadingCommand extends CsvFileCommand {
    @Option(
            names = "--delimiter",
            paramLabel = "CHAR",
            description = "Default: a comma, tab, semicolon or bar, whichever the file has.")
    private @Nullable String delimiter;

    @Option(names = "--no-header", description = "The first row is data.")
    boolean noHeader;

    CsvInput open(Schema schema) throws IOException {
        return new CsvInput(file, new CsvOptions(!noHeader, CsvFlags.delimiter(delimiter), UTF_8, ""), schema::knows);
    }
}
