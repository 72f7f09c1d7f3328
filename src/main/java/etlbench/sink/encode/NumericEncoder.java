package etlbench.sink.encode;

import java.math.BigDecimal;

/** numeric. Where the server would round to the column's scale, this refuses. */
final class NumericEncoder extends Encoder {
    private final String type;
    private final int precision;
    private final int scale;
    private final Spelling.Decimal decimal;

    /** @param precision negative if the column has none */
    NumericEncoder(String type, int precision, int scale, Spelling spelling) {
        this.type = type;
        this.precision = precision;
        this.scale = scale;
        this.decimal = spelling.decimal();
    }

    @Override
    void integer(long value, Wire wire) {
        write(BigDecimal.valueOf(value), wire);
    }

    @Override
    void real(double value, Wire wire) {
        typed(value, wire);
    }

    @Override
    void parse(char[] characters, int offset, int length, Wire wire) {
        String plain = Numbers.plain(new String(characters, offset, length), decimal);
        if (Numbers.isBeyondNumbers(plain)) {
            wire.numericBeyondNumbers(Double.parseDouble(plain));
        } else {
            write(Numbers.decimal(plain), wire);
        }
    }

    @Override
    void typed(Object value, Wire wire) {
        if (value instanceof BigDecimal number) {
            write(Numbers.withinLimits(number), wire);
        } else if (!(value instanceof Number number)) {
            throw Numbers.notANumber();
        } else if (Double.isFinite(number.doubleValue())) {
            write(new BigDecimal(Texts.of(value)).stripTrailingZeros(), wire);
        } else {
            wire.numericBeyondNumbers(number.doubleValue());
        }
    }

    private void write(BigDecimal number, Wire wire) {
        if (precision >= 0
                && number.signum() != 0
                && (number.precision() - number.scale() > precision - scale
                        || (number.scale() > scale
                                && number.stripTrailingZeros().scale() > scale))) {
            throw new Misfit("does not fit " + type + " exactly");
        }
        wire.numeric(number.scale() < 0 ? number.setScale(0) : number);
    }
}
