package etlbench.sink.encode;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads numbers as people write them. */
final class Numbers {
    // The digits before and after the point that PostgreSQL's numeric holds.
    static final int MOST_WHOLE_DIGITS = 131_072;
    static final int MOST_FRACTION_DIGITS = 16_383;

    private static final Pattern WITH_POINT = grouped('.', ',');
    private static final Pattern WITH_COMMA = grouped(',', '.');
    private static final Pattern GROUP_MARKS = Pattern.compile("[ '’\u00A0\u202F]");

    private Numbers() {}

    private static Pattern grouped(char decimal, char thousands) {
        String groups = "[1-9]\\d{0,2}(?:[%2$s '’\u00A0\u202F]\\d{3}){1,12}";
        return Pattern.compile(("[-+]?(?:(?:\\d++|" + groups + ")(?:[%1$s]\\d*+)?|[%1$s]\\d++)(?:[eE][-+]?\\d++)?")
                .formatted(decimal, thousands));
    }

    /** The decimal mark, if only one makes a number of this text. */
    static Optional<Spelling.Decimal> provenMark(String text) {
        if (text.indexOf(',') < 0 && text.indexOf('.') < 0) {
            return Optional.empty();
        }
        boolean point = WITH_POINT.matcher(text).matches();
        return point == WITH_COMMA.matcher(text).matches()
                ? Optional.empty()
                : Optional.of(point ? Spelling.Decimal.POINT : Spelling.Decimal.COMMA);
    }

    /** The mark that needs no second thought, or one that no number holds. */
    static char mark(Spelling.Decimal decimal) {
        return decimal == Spelling.Decimal.COMMA ? ',' : decimal == Spelling.Decimal.DISPUTED ? '0' : '.';
    }

    /** The number as Java writes it, without its groups. It may still be malformed, such as 1-2. */
    static String plain(String written, Spelling.Decimal decimal) {
        String text = written.strip().replace('\u2212', '-');
        char mark = mark(decimal);
        int simple = 0;
        while (simple < text.length() && isSimple(text.charAt(simple), mark)) {
            simple++;
        }
        if (simple == text.length()) {
            return mark == ',' ? text.replace(',', '.') : text;
        }
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "nan" -> "NaN";
            case "inf", "+inf", "infinity", "+infinity" -> "Infinity";
            case "-inf", "-infinity" -> "-Infinity";
            default -> ungrouped(text, decimal);
        };
    }

    private static boolean isSimple(char character, char mark) {
        return (character >= '0' && character <= '9') || character == mark || "-+eE".indexOf(character) >= 0;
    }

    private static String ungrouped(String text, Spelling.Decimal decimal) {
        boolean point =
                decimal != Spelling.Decimal.COMMA && WITH_POINT.matcher(text).matches();
        boolean comma =
                decimal != Spelling.Decimal.POINT && WITH_COMMA.matcher(text).matches();
        if (!point && !comma) {
            throw notANumber();
        }
        String digits = GROUP_MARKS.matcher(text).replaceAll("");
        String byPoint = digits.replace(",", "");
        String byComma = digits.replace(".", "").replace(',', '.');
        // One decimal comma casts doubt on every point that was read before it, so it too needs the flag.
        if (comma && !byComma.equals(byPoint) && (decimal == Spelling.Decimal.UNKNOWN || point)) {
            throw Misfit.ambiguous("depends on the decimal mark. Pass --decimal . or --decimal ,");
        }
        return comma ? byComma : byPoint;
    }

    /** Whether {@link #plain} gave NaN or an infinity. */
    static boolean isBeyondNumbers(String plain) {
        return plain.equals("NaN") || plain.endsWith("Infinity");
    }

    static BigDecimal decimal(String plain) {
        try {
            if (plain.length() <= MOST_WHOLE_DIGITS + MOST_FRACTION_DIGITS) {
                return withinLimits(new BigDecimal(plain));
            }
        } catch (NumberFormatException e) {
            throw notANumber();
        }
        throw tooLong();
    }

    static BigDecimal withinLimits(BigDecimal number) {
        if (number.scale() > MOST_FRACTION_DIGITS || (long) number.precision() - number.scale() > MOST_WHOLE_DIGITS) {
            throw tooLong();
        }
        return number;
    }

    static Misfit notANumber() {
        return new Misfit("is not a number");
    }

    private static Misfit tooLong() {
        return new Misfit("has more digits than PostgreSQL holds");
    }
}
