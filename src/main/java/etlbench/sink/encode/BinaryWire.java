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
        out.putInt(1);
        out.put(value ? 1 : 0);
    }

    @Override
    public void integer(long value, int bytes) {
        out.putInt(bytes);
        if (bytes == Long.BYTES) {
            out.putLong(value);
        } else if (bytes == Integer.BYTES) {
            out.putInt((int) value);
        } else {
            out.putShort((int) value);
        }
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
        bytes(ByteConverter.numeric(value));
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
