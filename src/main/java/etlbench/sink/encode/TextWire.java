package etlbench.sink.encode;

import java.math.BigDecimal;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.UUID;

/** Values as the text that their type's input function reads. */
abstract class TextWire implements Wire {
    /** Fields in text COPY, each with a tab after it. */
    static TextWire into(Bytes out) {
        return new TextWire() {
            @Override
            public void none() {
                out.put('\\');
                out.put('N');
                out.put('\t');
            }

            @Override
            public void text(char[] characters, int offset, int length) {
                int written = offset;
                for (int at = offset; at < offset + length; at++) {
                    char character = characters[at];
                    if (character == '\\' || character == '\t' || character == '\n' || character == '\r') {
                        out.putText(characters, written, at - written);
                        out.put('\\');
                        out.put("\\tnr".charAt("\\\t\n\r".indexOf(character)));
                        written = at + 1;
                    }
                }
                out.putText(characters, written, offset + length - written);
                out.put('\t');
            }
        };
    }

    private void put(String text) {
        text(text.toCharArray(), 0, text.length());
    }

    @Override
    public void bool(boolean value) {
        put(value ? "t" : "f");
    }

    @Override
    public void integer(long value, int bytes) {
        put(Long.toString(value));
    }

    @Override
    public void float4(float value) {
        put(Texts.of(value));
    }

    @Override
    public void float8(double value) {
        put(Texts.of(value));
    }

    @Override
    public void numeric(BigDecimal value) {
        put(Texts.of(value));
    }

    @Override
    public void numericBeyondNumbers(double value) {
        float8(value);
    }

    @Override
    public void date(int days) {
        put(
                days == Integer.MAX_VALUE || days == Integer.MIN_VALUE
                        ? infinity(days)
                        : Texts.of(Moment.EPOCH.plusDays(days)));
    }

    @Override
    public void time(long microseconds) {
        put(
                microseconds * 1000 == Moment.DAY_NANOSECONDS
                        ? "24:00:00"
                        : Texts.of(LocalTime.ofNanoOfDay(microseconds * 1000)));
    }

    @Override
    public void timestamp(long microseconds) {
        // A timestamp without a zone ignores the offset.
        put(
                microseconds == Long.MAX_VALUE || microseconds == Long.MIN_VALUE
                        ? infinity(microseconds)
                        : Texts.of(Moment.EPOCH
                                .atStartOfDay()
                                .plus(microseconds, ChronoUnit.MICROS)
                                .atOffset(ZoneOffset.UTC)));
    }

    private static String infinity(long sign) {
        return sign > 0 ? "infinity" : "-infinity";
    }

    @Override
    public void jsonb(String value) {
        put(value);
    }

    @Override
    public void bytes(byte[] value) {
        put(Texts.of(value));
    }

    @Override
    public void uuid(UUID value) {
        put(value.toString());
    }
}
