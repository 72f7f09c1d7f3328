package etlbench.sink.encode;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** The shortcut for dates and times as programs write them, such as {@code 2024-03-04 10:00:00.5+01}. It must agree with {@link Dates}. */
final class IsoDates {
    private static final int DATE = "2024-03-04".length();
    private static final int SECONDS = "2024-03-04 10:00:00".length();

    private IsoDates() {}

    /** Null for any other text. */
    static @Nullable Moment read(byte[] text, int offset, int length) {
        if ((length != DATE && length < SECONDS) || text[offset + 4] != '-' || text[offset + 7] != '-') {
            return null;
        }
        int century = pair(text, offset, 99);
        int year = pair(text, offset + 2, 99);
        if ((century | year) <= 0) {
            return null;
        }
        try {
            long day = LocalDate.of(100 * century + year, pair(text, offset + 5, 12), pair(text, offset + 8, 31))
                            .toEpochDay()
                    - Moment.EPOCH_DAY;
            return length == DATE ? new Moment(day, Moment.NO_TIME, null) : timed(day, text, offset, offset + length);
        } catch (DateTimeException e) {
            return null;
        }
    }

    private static @Nullable Moment timed(long day, byte[] text, int offset, int end) {
        int hour = pair(text, offset + 11, 23);
        int minute = pair(text, offset + 14, 59);
        int second = pair(text, offset + 17, 59);
        if ((hour | minute | second) < 0
                || (text[offset + DATE] != ' ' && text[offset + DATE] != 'T')
                || text[offset + 13] != ':'
                || text[offset + 16] != ':') {
            return null;
        }
        long time = ((hour * 60L + minute) * 60 + second) * 1_000_000_000;
        int at = offset + SECONDS;
        if (at < end && text[at] == '.') {
            int unit = 100_000_000;
            for (at++; at < end && unit > 0 && text[at] >= '0' && text[at] <= '9'; unit /= 10) {
                time += (long) (text[at++] - '0') * unit;
            }
        }
        ZoneOffset zone = at == end ? null : zone(text, at, end - at);
        return at < end && zone == null ? null : new Moment(day, time, zone);
    }

    private static @Nullable ZoneOffset zone(byte[] text, int at, int length) {
        if (length == 1) {
            return text[at] == 'Z' ? ZoneOffset.UTC : null;
        }
        int hours = pair(text, at + 1, 15);
        int minutes = length == 3 ? 0 : length == 6 && text[at + 3] == ':' ? pair(text, at + 4, 59) : -1;
        if ((hours | minutes) < 0 || (text[at] != '+' && text[at] != '-')) {
            return null;
        }
        int seconds = 3600 * hours + 60 * minutes;
        return seconds == 0 ? ZoneOffset.UTC : ZoneOffset.ofTotalSeconds(text[at] == '-' ? -seconds : seconds);
    }

    /** Two digits; or -1 for anything else, and above the highest. */
    private static int pair(byte[] text, int at, int highest) {
        int tens = text[at] - '0';
        int ones = text[at + 1] - '0';
        int value = 10 * tens + ones;
        return (tens | ones | (9 - ones) | (highest - value)) < 0 ? -1 : value;
    }
}
