package etlbench.sink.encode;

import java.math.BigDecimal;
import java.util.UUID;

/** Takes values that have their column's type, and writes them in one of COPY's forms. Times count from the year 2000. */
interface Wire {
    void none();

    void bool(boolean value);

    /** @param bytes 2, 4 or 8 */
    void integer(long value, int bytes);

    void float4(float value);

    void float8(double value);

    void numeric(BigDecimal value);

    /** For a number of at most {@link Digits#MOST_IN_DECIMAL} digits, and a scale that is not negative. */
    default void numeric(long unscaled, int scale) {
        numeric(BigDecimal.valueOf(unscaled, scale));
    }

    /** NaN or an infinity. */
    void numericBeyondNumbers(double value);

    /** The smallest and largest ints are the infinities. */
    void date(int days);

    void time(long microseconds);

    /** The smallest and largest longs are the infinities. */
    void timestamp(long microseconds);

    void text(char[] characters, int offset, int length);

    void jsonb(String value);

    void bytes(byte[] value);

    void uuid(UUID value);
}
