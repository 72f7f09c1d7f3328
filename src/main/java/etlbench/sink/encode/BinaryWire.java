package etlbench.sink.encode;

import java.math.BigDecimal;
import java.util.UUID;
import org.postgresql.util.ByteConverter;

/** Values in binary COPY: each is its length, and then what the type's send function would give. */
record BinaryWire(Bytes out) implements Wire {
    private static final int JSONB_VERSION = 1;

    @Override
    public void none() {
        out.putInt(-1);
    }

    @Override
    public void bool(boolean value) {
        out.putSized(value ? 1 : 0, 1);
    }

    @Override
    public void integer(long value, int bytes) {
        out.putSized(value, bytes);
    }

    @Override
    public void float4(float value) {
        integer(Float.floatToRawIntBits(value), Float.BYTES);
    }

    @Override
    public void float8(double value) {
        integer(Double.doubleToRawLongBits(value), Double.BYTES);
    }

    @Override
    public void numeric(BigDecimal value) {
        if (value.precision() <= Digits.MOST_IN_DECIMAL && value.scale() >= 0) {
            numeric(value.scaleByPowerOfTen(value.scale()).longValue(), value.scale());
        } else {
            bytes(ByteConverter.numeric(value));
        }
    }

    /** Digits of base 10,000, after their count, the weight of the first, the sign and the scale. */
    @Override
    public void numeric(long unscaled, int scale) {
        long rest = Math.abs(unscaled) * Digits.power(-scale & 3);
        int count = 0;
        for (long left = rest; left != 0; left /= 10_000) {
            count++;
        }
        out.putInt(Short.BYTES * (4 + count));
        out.putLong((long) count << 48
                | ((count - (scale + 3) / 4 - 1) & 0xFFFFL) << 32
                | (unscaled < 0 ? 0x4000L << 16 : 0)
                | scale);
        int start = out.skip(Short.BYTES * count);
        for (int at = out.length - Short.BYTES; at >= start; at -= Short.BYTES, rest /= 10_000) {
            out.setShort(at, (int) (rest % 10_000));
        }
    }

    @Override
    public void numericBeyondNumbers(double value) {
        // No digits, no weight and no scale: the sign says it all.
        integer((Double.isNaN(value) ? 0xC000L : value > 0 ? 0xD000L : 0xF000L) << Short.SIZE, Long.BYTES);
    }

    @Override
    public void date(int days) {
        integer(days, Integer.BYTES);
    }

    @Override
    public void time(long microseconds) {
        integer(microseconds, Long.BYTES);
    }

    @Override
    public void timestamp(long microseconds) {
        integer(microseconds, Long.BYTES);
    }

    @Override
    public void text(char[] characters, int offset, int length) {
        int start = out.length;
        out.putInt(0);
        out.putText(characters, offset, length);
        endValue(start);
    }

    @Override
    public void jsonb(String value) {
        int start = out.length;
        out.putInt(0);
        out.put(JSONB_VERSION);
        out.putText(value.toCharArray(), 0, value.length());
        endValue(start);
    }

    void jsonb(byte[] utf8, int offset, int length) {
        out.putInt(1 + length);
        out.put(JSONB_VERSION);
        out.put(utf8, offset, length);
    }

    private void endValue(int start) {
        out.setInt(start, out.length - start - Integer.BYTES);
    }

    @Override
    public void bytes(byte[] value) {
        bytes(value, 0, value.length);
    }

    void bytes(byte[] value, int offset, int length) {
        out.putInt(length);
        out.put(value, offset, length);
    }

    @Override
    public void uuid(UUID value) {
        out.putInt(2 * Long.BYTES);
        out.putLong(value.getMostSignificantBits());
        out.putLong(value.getLeastSignificantBits());
    }
}
