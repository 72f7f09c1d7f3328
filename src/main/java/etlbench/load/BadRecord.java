package etlbench.load;

import etlbench.failure.Failure;
import etlbench.progress.Units;
import java.util.List;
import java.util.function.Consumer;

/**
 * A record that cannot become a row.
 *
 * @param number counted from 1, without the header and empty lines
 * @param column empty if no single one is at fault
 */
record BadRecord(String file, long number, String column, String reason, List<?> values) {
    /** Stops at the first. */
    static final Consumer<BadRecord> REFUSE = record -> {
        throw new Stop(record);
    };

    /** What ends a load that keeps no rejects. */
    static final class Stop extends Failure {
        Stop(BadRecord record) {
            super(Category.FAILED, record.toString(), null);
        }
    }

    @Override
    public String toString() {
        return file + ", record " + Units.count(number) + (column.isEmpty() ? "" : ", column " + column) + ": " + reason
                + (reason.endsWith(".") ? "" : ".");
    }
}
