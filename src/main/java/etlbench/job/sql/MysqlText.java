package etlbench.job.sql;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Reads a column as the server would print it. The driver's own text is wrong for times: it drops the zeros that start
 * a fraction, and shifts an hour that this machine's clocks skip in spring.
 */
final class MysqlText {
    private static final DateTimeFormatter SECONDS = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    private final int column;
    private final int type;
    private final int digits;

    MysqlText(ResultSetMetaData columns, int column) throws SQLException {
        this.column = column;
        this.type = columns.getColumnType(column);
        this.digits = Math.min(6, columns.getScale(column));
    }

    @Nullable
    String read(ResultSet row) throws SQLException {
        if (type == Types.TIMESTAMP) {
            LocalDateTime time = row.getObject(column, LocalDateTime.class);
            // The date 0000-00-00 is null as an object, but not as text.
            return time == null
                    ? row.getString(column)
                    : SECONDS.format(time) + fraction(time.get(ChronoField.NANO_OF_SECOND));
        }
        String text = row.getString(column);
        return type == Types.TIME && text != null && text.contains(".")
                ? text.substring(0, text.indexOf('.'))
                        + fraction(row.getObject(column, Duration.class).abs().toNanosPart())
                : text;
    }

    private String fraction(int nanoseconds) {
        return digits == 0
                ? ""
                : "." + Integer.toString(1_000_000_000 + nanoseconds).substring(1, 1 + digits);
    }
}
