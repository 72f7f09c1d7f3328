package etlbench.job.sql;

import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives values that are spelt as PostgreSQL spells them the form that a MySQL column needs. */
final class MysqlValues implements Inserts.Binder {
    private static final Pattern BYTES = Pattern.compile("\\\\x(?:\\p{XDigit}{2})*+");
    private static final Pattern DIGITS = Pattern.compile("\\d{1,20}");

    private final List<Field> fields;
    private final List<Field> columns;

    /** @param columns where the fields go, as far as that is known */
    MysqlValues(List<Field> fields, List<Field> columns) {
        this.fields = fields;
        this.columns = columns;
    }

    @Override
    public void bind(PreparedStatement statement, int parameter, int field, @Nullable String text) throws SQLException {
        statement.setObject(parameter, text == null ? null : value(text, field));
    }

    private Object value(String text, int field) {
        return switch (fields.get(field).type()) {
            case "boolean" -> text.equals("t");
            case Field.BYTES -> bytes(text);
            case Field.INSTANT -> text.replace("+00", "");
            // As text, 1 would go into a BIT column as the character.
            case "smallint", "integer", "bigint" -> new BigDecimal(text);
            case Field.UNKNOWN ->
                untyped(text, field < columns.size() ? columns.get(field).type() : Field.UNKNOWN);
            default -> text;
        };
    }

    /** From a CSV file or a domain, only the column says what the text stands for. */
    private static Object untyped(String text, String column) {
        if (column.equals(Field.BYTES) && BYTES.matcher(text).matches()) {
            return bytes(text);
        }
        return column.equals(Field.BITS) && DIGITS.matcher(text).matches() ? new BigDecimal(text) : text;
    }

    private static byte[] bytes(String text) {
        return HexFormat.of().parseHex(text, 2, text.length());
    }
}
