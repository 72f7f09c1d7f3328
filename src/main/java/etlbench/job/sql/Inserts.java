package etlbench.job.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes rows as multi-row INSERT statements, where COPY cannot. */
final class Inserts {
    private static final int MOST_ROWS = 1000;
    private static final int MOST_PARAMETERS = 30_000;
    // Far below MySQL's default limit on a packet.
    private static final int MOST_CHARACTERS = 500_000;

    /** Sets a parameter, counted from 1, to a value of a field, counted from 0. */
    interface Binder {
        void bind(PreparedStatement statement, int parameter, int field, @Nullable String value) throws SQLException;
    }

    private final String prefix;
    private final int width;
    private final Binder binder;

    /** @param start an INSERT up to its rows, with or without the word VALUES */
    Inserts(String start, int width, Binder binder) {
        this.prefix = start.matches("(?is).*\\bVALUES?") ? start : start + " VALUES";
        this.width = width;
        this.binder = binder;
    }

    /** Takes the rows up to the next commit point. */
    void write(Connection connection, Transfer rows) throws SQLException {
        List<@Nullable String> values = new ArrayList<>();
        long characters = 0;
        while (rows.next()) {
            for (String value : rows.row().values()) {
                values.add(value);
                characters += value == null ? 0 : value.length();
            }
            if (values.size() >= Math.min(MOST_ROWS * width, MOST_PARAMETERS) || characters >= MOST_CHARACTERS) {
                insert(connection, values);
                values.clear();
                characters = 0;
            }
        }
        if (!values.isEmpty()) {
            insert(connection, values);
        }
    }

    private void insert(Connection connection, List<@Nullable String> values) throws SQLException {
        String row = "(" + "?,".repeat(width - 1) + "?)";
        String sql = prefix + " " + String.join(",", Collections.nCopies(values.size() / width, row));
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int index = 0; index < values.size(); index++) {
                binder.bind(statement, index + 1, index % width, values.get(index));
            }
            statement.execute();
        }
    }
}
