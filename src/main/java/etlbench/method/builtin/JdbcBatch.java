package etlbench.method.builtin;

import etlbench.method.JavaMethod;
import etlbench.method.Job;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** Plain JDBC: a cursor on the source, and batches of a prepared INSERT in one transaction on the target. */
public final class JdbcBatch implements JavaMethod {
    private static final int BATCH_ROWS = 4096;

    @Override
    public String name() {
        return "jdbc_batch";
    }

    @Override
    public String description() {
        return "a JDBC cursor and batched prepared INSERTs";
    }

    @Override
    public OptionalInt easiness() {
        return OptionalInt.of(4);
    }

    @Override
    public List<String> jvmOptions() {
        return RowCursor.JVM_OPTIONS;
    }

    @Override
    public void run(Job job) throws SQLException {
        RowCursor.forEachTable(job, Map.of("reWriteBatchedInserts", "true"), (rows, target) -> {
            int batchRows = rows.rowsPerBatch(BATCH_ROWS);
            try (PreparedStatement insert = target.prepareStatement(rows.insert(1))) {
                for (long count = 1; rows.next(); count++) {
                    rows.bind(rows.values(), insert, 0);
                    insert.addBatch();
                    if (count % batchRows == 0) {
                        insert.executeBatch();
                    }
                }
                insert.executeBatch();
            }
        });
    }
}
