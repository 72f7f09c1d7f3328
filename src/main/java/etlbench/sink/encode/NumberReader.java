package etlbench.sink.encode;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Reads values of {@code bigint}, {@code double precision} or {@code boolean} by a load's rules, for a caller that wants no COPY. */
public final class NumberReader {
    private final Encoder encoder;
    private final Catcher caught = new Catcher();

    public NumberReader(String type, Spelling spelling) {
        encoder = Encoder.of(type, spelling);
    }

    /**
     * Reads one, or throws {@link Misfit}. False if it stands for NULL.
     *
     * @param utf8 with 16 bytes to spare after the value
     * @param ascii whether the value is known to be so
     */
    public boolean read(byte[] utf8, int offset, int length, boolean ascii) {
        caught.present = true;
        if (!ascii || !encoder.ascii(utf8, offset, length, caught)) {
            encoder.value(new String(utf8, offset, length, UTF_8), caught);
        }
        return caught.present;
    }

    /** The integer, the bits of the double, or 1 for true. */
    public long bits() {
        return caught.bits;
    }

    private static final class Catcher extends TextWire {
        private boolean present;
        private long bits;

        @Override
        public void none() {
            present = false;
        }

        @Override
        public void bool(boolean value) {
            bits = value ? 1 : 0;
        }

        @Override
        public void integer(long value, int bytes) {
            bits = value;
        }

        @Override
        public void float8(double value) {
            bits = Double.doubleToRawLongBits(value);
        }

        @Override
        public void text(char[] characters, int offset, int length) {
            throw new IllegalStateException("Only types of a fixed size are read here");
        }
    }
}
