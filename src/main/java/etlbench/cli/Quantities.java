package etlbench.cli;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;

/** Reads the numbers that flags take. */
final class Quantities {
    private Quantities() {}

    /** A whole number from 1 up. */
    static final class Count implements CommandLine.ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            if (!text.matches("0*[1-9]\\d{0,8}")) {
                throw new CommandLine.TypeConversionException("'" + text + "' is not a whole number from 1 up");
            }
            return Integer.valueOf(text);
        }
    }

    /** A number of rows, as in {@code 5000}, {@code 41,011,955}, {@code 100k}, {@code 2.5m} or {@code 1b}. */
    static final class Rows implements CommandLine.ITypeConverter<Long> {
        private static final Pattern ROWS =
                Pattern.compile("(\\d{1,15}|\\d{1,3}(?:[,_]\\d{3}){1,4})|(\\d{1,6}(?:\\.\\d{1,3})?)([kmb])");

        @Override
        public Long convert(String text) {
            Matcher number = ROWS.matcher(text.strip().toLowerCase(Locale.ROOT));
            long rows = !number.matches()
                    ? 0
                    : number.group(1) != null
                            ? Long.parseLong(number.group(1).replaceAll("[,_]", ""))
                            : new BigDecimal(number.group(2))
                                    .movePointRight(3 + 3 * "kmb".indexOf(number.group(3)))
                                    .longValue();
            if (rows == 0) {
                throw new CommandLine.TypeConversionException(
                        "'" + text + "' is not a number of rows, such as 5000, 100k or 2.5m");
            }
            return rows;
        }
    }

    /** Bytes, as in {@code 512m}, {@code 1.5GB} or {@code 2 GiB}. Every unit is a power of 1,024. */
    static final class Size implements CommandLine.ITypeConverter<Long> {
        private static final Pattern SIZE = Pattern.compile("(\\d{1,15}(?:\\.\\d+)?) ?(?:([kmgt])i?)?b?");

        @Override
        public Long convert(String text) {
            Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
            double bytes = size.matches()
                    ? Double.parseDouble(size.group(1))
                            * Math.pow(1024, size.group(2) == null ? 0 : 1 + "kmgt".indexOf(size.group(2)))
                    : 0;
            if (bytes < 1024) {
                throw new CommandLine.TypeConversionException(
                        "'" + text + "' is not a size of 1k or more, such as 512m or 2g");
            }
            return (long) bytes;
        }
    }
}
