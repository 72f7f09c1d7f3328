package etlbench.method.builtin;

import etlbench.method.JavaMethod;
import etlbench.method.Job;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** Plain JDBC: a cursor on the source, and prepared INSERTs of many rows each in one transaction on the target. */
public final class MultiInsert implements JavaMethod {
    private static final int ROWS_PER_INSERT = 1000;
    private static final int MOST_PARAMETERS = 65_535;

    @Override
    public String name() {
        return "multi_insert";
    }

    @Override
    public String description() {
        return "a JDBC cursor and prepared multi-row INSERTs in one transaction";
    }

    @Override
    public OptionalInt easiness() {
        return OptionalInt.of(3);
    }

    @Override
    public List<String> jvmOptions() {
        return RowCursor.JVM_OPTIONS;
    }

    @Override
    public void run(Job job) throws SQLException {
        // Prepared on the server from the first use.
        RowCursor.forEachTable(job, Map.of("prepareThreshold", "1"), (rows, target) -> {
            int size = rows.rowsPerBatch(Math.min(ROWS_PER_INSERT, MOST_PARAMETERS / Math.max(1, rows.width())));
            List<Object[]> batch = new ArrayList<>();
            try (PreparedStatement full = target.prepareStatement(rows.insert(size))) {
                while (rows.next()) {
                    batch.add(rows.values());
                    if (batch.size() == size) {
                        insert(rows, batch, full);
                    }
                }
            }
            if (!batch.isEmpty()) {
                try (PreparedStatement rest = target.prepareStatement(rows.insert(batch.size()))) {
                    insert(rows, batch, rest);
                }
            }
        });
    }

    private static void insert(RowCursor rows, List<Object[]> batch, PreparedStatement statement) throws SQLException {
        for (int row = 0; row < batch.size(); row++) {
            rows.bind(batch.get(row), statement, row);
        }
        statement.executeUpdate();
        batch.clear();
    }
}
