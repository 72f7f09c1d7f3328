package etlbench.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * What a user says about CSV files.
 *
 * @param delimiter null to work it out
 * @param nullText what stands for NULL when it is not quoted
 */
public record CsvOptions(
        boolean header, @Nullable Character delimiter, Charset encoding, String nullText, Labels labelRows) {
    public static final CsvOptions DEFAULT = new CsvOptions(true, null, UTF_8, "");

    /** What becomes of a first record that looks like units, and of a last one that looks like totals. */
    public enum Labels {
        ASK,
        SKIP,
        KEEP
    }

    public CsvOptions(boolean header, @Nullable Character delimiter, Charset encoding, String nullText) {
        this(header, delimiter, encoding, nullText, Labels.ASK);
    }
}
