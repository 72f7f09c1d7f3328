package etlbench.format.parquet;

import etlbench.format.Values;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads one top-level field of one row group, a batch at a time. */
interface Vector {
    void beginBatch(int capacity);

    /** Reads these rows of the batch, and returns about how many bytes they hold. */
    long read(int from, int to) throws IOException;

    /** The batch's values, which later batches leave alone. */
    Values values();

    /** For a field of any type, whose leaves have their readers. */
    static Vector ofObjects(Node node) {
        return new Vector() {
            private @Nullable Object[] objects = {};

            @Override
            public void beginBatch(int capacity) {
                objects = new Object[capacity];
            }

            @Override
            public long read(int from, int to) throws IOException {
                long bytes = 0;
                Node.Weight weight = new Node.Weight();
                for (int row = from; row < to; row++) {
                    weight.bytes = 0;
                    objects[row] = node.read(weight);
                    bytes += weight.bytes;
                }
                return bytes;
            }

            @Override
            public Values values() {
                return Values.of(objects);
            }
        };
    }
}
