package etlbench.api;

import etlbench.failure.Failure;
import etlbench.format.Batch;
import etlbench.format.ColumnBatch;
import etlbench.format.Field;
import etlbench.format.Source;
import etlbench.format.Values;
import etlbench.progress.Units;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A program's rows as batches. */
final class RowSource implements Source {
    private static final int VALUE_BYTES = 32;

    /** Carries what the program's own code threw past the loader, which would take it for a damaged file. */
    static final class CallersFailure extends Failure {
        final RuntimeException original;

        CallersFailure(RuntimeException original) {
            super(Category.FAILED, original.toString(), original);
            this.original = original;
        }
    }

    private final List<String> columns;
    private final Supplier<@Nullable List<?>> rows;
    private long count;

    /** @param rows gives null after the last */
    RowSource(List<String> columns, Supplier<@Nullable List<?>> rows) {
        this.columns = columns;
        this.rows = rows;
    }

    @Override
    public List<Field> fields() {
        return columns.stream().map(column -> new Field(column, Field.UNTYPED)).toList();
    }

    @Override
    public @Nullable Batch next(int[] wanted) {
        List<@Nullable Object[]> batch = new ArrayList<>();
        for (long bytes = 0; bytes < BATCH_BYTES; ) {
            List<?> row = nextRow();
            if (row == null) {
                break;
            }
            count++;
            if (row.size() != columns.size()) {
                throw Failure.failed("The input, record " + Units.count(count) + ": it has "
                        + Units.count(row.size(), "value") + ", not " + columns.size() + ".");
            }
            // A copy, since the program may fill the same list again.
            batch.add(row.toArray());
            for (Object value : row) {
                bytes += VALUE_BYTES
                        + (value instanceof String text ? text.length() : value instanceof byte[] raw ? raw.length : 0);
            }
        }
        return batch.isEmpty()
                ? null
                : new ColumnBatch(
                        batch.size(),
                        Arrays.stream(wanted)
                                .<Values>mapToObj(field -> row -> batch.get(row)[field])
                                .toList());
    }

    private @Nullable List<?> nextRow() {
        try {
            return rows.get();
        } catch (RuntimeException e) {
            throw new CallersFailure(e);
        }
    }

    @Override
    public double share() {
        return 0;
    }

    @Override
    public void close() {}
}
