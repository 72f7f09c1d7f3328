package etlbench.sink.encode;

import java.util.Collection;

/** Arrays, as text. Each element of a list is held to the element type; text is for the server to read. */
final class ArrayEncoder extends Encoder {
    private static final int MOST_DIMENSIONS = 6;

    private final Encoder element;

    ArrayEncoder(Encoder element) {
        this.element = element;
    }

    @Override
    boolean isBinary() {
        return false;
    }

    @Override
    void parse(char[] characters, int offset, int length, Wire wire) {
        wire.text(characters, offset, length);
    }

    @Override
    void typed(Object value, Wire wire) {
        if (!(value instanceof Collection<?> list)) {
            throw new Misfit("is not a list");
        }
        Literal literal = new Literal();
        literal.list(list, 1);
        value(literal.text.toString(), wire);
    }

    private final class Literal extends TextWire {
        final StringBuilder text = new StringBuilder();

        void list(Collection<?> list, int dimension) {
            text.append('{');
            String separator = "";
            for (Object value : list) {
                text.append(separator);
                separator = ",";
                if (value instanceof Collection<?> inner && !(element instanceof SimpleEncoders.Json)) {
                    if (dimension == MOST_DIMENSIONS) {
                        throw new Misfit("has more dimensions than an array can");
                    }
                    list(inner, dimension + 1);
                } else {
                    element.value(value, this);
                }
            }
            text.append('}');
        }

        @Override
        public void none() {
            text.append("NULL");
        }

        @Override
        public void text(char[] characters, int offset, int length) {
            text.append('"');
            for (int at = offset; at < offset + length; at++) {
                text.append(characters[at] == '"' || characters[at] == '\\' ? "\\" : "")
                        .append(characters[at]);
            }
            text.append('"');
        }
    }
}
