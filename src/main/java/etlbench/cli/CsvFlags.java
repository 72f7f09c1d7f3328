package etlbench.cli;

import etlbench.failure.Failure;
import etlbench.sink.encode.Spelling;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads the flags that say how a CSV file is written. Null stands for a flag that was not given. */
final class CsvFlags {
    private CsvFlags() {}

    static @Nullable Character delimiter(@Nullable String delimiter) {
        if (delimiter == null) {
            return null;
        }
        String character = delimiter.matches("(?i)tab|\\\\t") ? "\t" : delimiter;
        if (!character.matches("[\\p{ASCII}&&[^\"\\r\\n]]")) {
            throw Failure.refused("--delimiter takes tab, or one ASCII character other than a quote or a line break.");
        }
        return character.charAt(0);
    }

    static Spelling.Decimal decimal(@Nullable String decimal) {
        return decimal == null
                ? Spelling.Decimal.UNKNOWN
                : switch (decimal.toLowerCase(Locale.ROOT)) {
                    case ".", "point" -> Spelling.Decimal.POINT;
                    case ",", "comma" -> Spelling.Decimal.COMMA;
                    default -> throw Failure.refused("--decimal takes a point or a comma.");
                };
    }
}
