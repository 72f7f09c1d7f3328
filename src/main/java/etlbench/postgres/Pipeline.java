package etlbench.postgres;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Statements that wait to share one round trip, which is what a distant server costs. They run in the order given. */
final class Pipeline {
    /** The rows of a query, once they have come. */
    static final class Answer<T> {
        private final Session.RowMapper<T> mapper;
        private final List<T> values = new ArrayList<>();
        private boolean arrived;

        private Answer(Session.RowMapper<T> mapper) {
            this.mapper = mapper;
        }

        boolean hasArrived() {
            return arrived;
        }

        List<T> values() {
            if (!arrived) {
                throw new IllegalStateException("The query was lost with a statement that failed");
            }
            return values;
        }

        private void read(ResultSet rows) throws SQLException {
            while (rows.next()) {
                values.add(mapper.map(rows));
            }
            arrived = true;
        }
    }

    private final List<String> statements = new ArrayList<>();
    private final Deque<Answer<?>> answers = new ArrayDeque<>();

    /** Adds statements that return no rows. */
    void add(String sql) {
        statements.add(sql);
    }

    /** Adds statements of which exactly one returns rows. */
    <T> Answer<T> ask(String sql, Session.RowMapper<T> mapper) {
        Answer<T> answer = new Answer<>(mapper);
        add(sql);
        answers.add(answer);
        return answer;
    }

    boolean isEmpty() {
        return statements.isEmpty();
    }

    void clear() {
        statements.clear();
        answers.clear();
    }

    /** Sends them all, and returns how many rows the last one changed. Rows that nobody has asked for are dropped. */
    long send(Connection connection) throws SQLException {
        // The line break ends any comment.
        String sql = String.join("\n;", statements);
        // Whoever reads the rows may send statements of their own.
        Deque<Answer<?>> due = new ArrayDeque<>(answers);
        clear();
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            boolean rows = statement.execute(sql);
            long changed = 0;
            while (rows || statement.getLargeUpdateCount() >= 0) {
                changed = statement.getLargeUpdateCount();
                if (rows && !due.isEmpty()) {
                    due.remove().read(statement.getResultSet());
                }
                rows = statement.getMoreResults();
            }
            return changed;
        }
    }
}
