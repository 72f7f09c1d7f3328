package etlbench.sink.encode;

import etlbench.format.RowSink;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Works out, from all the text in some columns, the types that hold it without losing a zero or a digit. */
public final class Inference implements RowSink {
    /** What one value could be. */
    private enum Kind {
        INTEGER("bigint"),
        DECIMAL("numeric"),
        BEYOND_NUMBERS("text"),
        TRUTH("boolean"),
        DATE("date"),
        LOCAL_TIME("timestamp"),
        ZONED_TIME("timestamptz"),
        TEXT("text");

        final String type;

        Kind(String type) {
            this.type = type;
        }
    }

    /** Codes such as 007, +4420 and 12E3, which a number would not give back. */
    private static final Pattern CODE = Pattern.compile("\\+.*|-?0\\d.*|-?\\d+[eE]\\d+");

    private final List<Spelling> spellings;
    private final boolean emptyIsText;
    private final Kind[] row;
    private final Kind[] latest;
    private final String[] exceptions;
    private final List<Set<Kind>> seen = new ArrayList<>();

    /** @param emptyIsText whether empty text is a value, and not a missing one */
    public Inference(List<Spelling> spellings, boolean emptyIsText) {
        this.emptyIsText = emptyIsText;
        this.spellings = spellings;
        this.row = new Kind[spellings.size()];
        this.latest = new Kind[row.length];
        this.exceptions = new String[row.length];
        spellings.forEach(spelling -> seen.add(EnumSet.noneOf(Kind.class)));
    }

    /** The type of a column, given what several readers saw of it. */
    public static final class Verdict {
        private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
        private @Nullable String exception;

        public synchronized void add(Inference inference, int column) {
            kinds.addAll(inference.seen.get(column));
            exception = exception == null ? inference.exceptions[column] : exception;
        }

        /** A value that made it text, after others that needed no such thing. */
        public synchronized Optional<String> exception() {
            return Optional.ofNullable(exception).filter(any -> kinds.contains(Kind.TEXT));
        }

        public synchronized String type() {
            if (kinds.size() <= 1) {
                return kinds.stream().findAny().orElse(Kind.TEXT).type;
            }
            if (EnumSet.of(Kind.INTEGER, Kind.DECIMAL, Kind.BEYOND_NUMBERS).containsAll(kinds)) {
                return Kind.DECIMAL.type;
            }
            return (EnumSet.of(Kind.DATE, Kind.LOCAL_TIME).containsAll(kinds) ? Kind.LOCAL_TIME : Kind.TEXT).type;
        }
    }

    @Override
    public void begin(int index) {
        Arrays.fill(row, null);
    }

    @Override
    public boolean ascii(int column, byte[] text, int offset, int length) {
        if (latest[column] == Kind.TEXT) {
            return true;
        }
        int start = offset + Digits.minus(text[offset]);
        int count = offset + length - start;
        long decimal = Digits.decimal(
                text, start, count, Numbers.mark(spellings.get(column).decimal()));
        if (decimal == Digits.NONE && Digits.whole(text, start, count) == Digits.NONE) {
            Moment moment = IsoDates.read(text, offset, length);
            row[column] = moment == null ? null : kind(moment);
        } else if (text[start] != '0' || count == 1 || text[start + 1] < '0') {
            row[column] = decimal == Digits.NONE || Digits.scale(decimal) == 0 ? Kind.INTEGER : Kind.DECIMAL;
        }
        return row[column] != null;
    }

    @Override
    public boolean utf8(int column, byte[] text, int offset, int length) {
        return latest[column] == Kind.TEXT;
    }

    @Override
    public void text(int column, char[] characters, int offset, int length) {
        if (latest[column] != Kind.TEXT) {
            String text = new String(characters, offset, length).strip();
            if (!text.isEmpty()) {
                row[column] = kind(text, spellings.get(column));
                if (row[column] == Kind.TEXT && latest[column] != null) {
                    exceptions[column] = text;
                }
            } else if (length == 0 && emptyIsText) {
                row[column] = Kind.TEXT;
            }
        }
    }

    private static Kind kind(String text, Spelling spelling) {
        if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
            return Kind.TRUTH;
        }
        // Failing to read a number is slow, so the usual kinds of date go straight to their own reader.
        boolean dated = text.length() >= 10 && text.charAt(4) == '-' && text.charAt(7) == '-';
        Kind number = dated ? Kind.TEXT : number(text, spelling);
        return number == Kind.TEXT && (dated || !text.chars().allMatch(Character::isDigit))
                ? moment(text, spelling)
                : number;
    }

    private static Kind number(String text, Spelling spelling) {
        try {
            String plain = Numbers.plain(text, spelling.decimal());
            if (Numbers.isBeyondNumbers(plain)) {
                return Kind.BEYOND_NUMBERS;
            }
            BigDecimal number = Numbers.decimal(plain);
            char first = plain.charAt(plain.charAt(0) == '-' ? 1 : 0);
            boolean odd = first == '0' || first == '+' || number.scale() < 0;
            // Digits in groups with spaces between them are as often a telephone number.
            if ((text.indexOf(' ') >= 0 && number.scale() == 0)
                    || (odd && CODE.matcher(plain).matches())) {
                return Kind.TEXT;
            }
            return number.scale() == 0 && number.unscaledValue().bitLength() < Long.SIZE ? Kind.INTEGER : Kind.DECIMAL;
        } catch (Misfit misfit) {
            // Loading such a value asks for the flag.
            return misfit.isAmbiguous() ? Kind.DECIMAL : Kind.TEXT;
        }
    }

    private static Kind moment(String text, Spelling spelling) {
        try {
            return kind(new Dates(text.toCharArray(), 0, text.length()).moment(spelling.dateOrder()));
        } catch (Misfit misfit) {
            return misfit.isAmbiguous() ? Kind.DATE : Kind.TEXT;
        }
    }

    private static Kind kind(Moment moment) {
        if (moment.nanoseconds() == Moment.NO_TIME) {
            return Kind.DATE;
        }
        return moment.nanoseconds() % 1000 != 0 ? Kind.TEXT : moment.zone() == null ? Kind.LOCAL_TIME : Kind.ZONED_TIME;
    }

    @Override
    public void end() {
        for (int column = 0; column < row.length; column++) {
            if (row[column] != null && row[column] != latest[column]) {
                latest[column] = row[column];
                seen.get(column).add(row[column]);
            }
        }
    }

    // Only text says anything, and only in a record that is whole.

    @Override
    public void integer(int column, long value) {}

    @Override
    public void real(int column, double value) {}

    @Override
    public void value(int column, @Nullable Object value) {}

    @Override
    public void malformed(String reason) {}

    @Override
    public void blank() {}
}
