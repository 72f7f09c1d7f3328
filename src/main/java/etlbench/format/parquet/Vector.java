package etlbench.format.parquet;

import etlbench.format.Values;
import java.io.IOException;
import java.util.BitSet;
import java.util.function.ToLongFunction;
import org.apache.parquet.column.ColumnReader;
import org.jspecify.annotations.Nullable;

/** Gathers the values of one top-level field for a batch. */
final class Vector {
    private final Node node;
    private final @Nullable ToLongFunction<ColumnReader> integer;
    private final boolean real;
    private final long[] integers;
    private final double[] reals;
    private final @Nullable Object[] objects;
    private final BitSet missing = new BitSet();

    Vector(Node node, int capacity) {
        this.node = node;
        this.integer = node.flat().map(Meaning::integer).orElse(null);
        this.real = node.sqlType().equals("double precision");
        this.integers = new long[integer != null ? capacity : 0];
        this.reals = new double[real ? capacity : 0];
        this.objects = new Object[integer == null && !real ? capacity : 0];
    }

    /** Reads these rows, and returns about how many bytes they hold. */
    long read(int from, int to) throws IOException {
        if (integer == null && !real) {
            long bytes = 0;
            Node.Weight weight = new Node.Weight();
            for (int row = from; row < to; row++) {
                weight.bytes = 0;
                objects[row] = node.read(weight);
                bytes += weight.bytes;
            }
            return bytes;
        }
        ColumnReader reader = node.reader();
        int present = node.definition();
        for (int row = from; row < to; row++) {
            if (reader.getCurrentDefinitionLevel() < present) {
                missing.set(row);
            } else if (integer != null) {
                integers[row] = integer.applyAsLong(reader);
            } else {
                reals[row] = reader.getDouble();
            }
            reader.consume();
        }
        return (long) Node.VALUE_BYTES * (to - from);
    }

    Values values() {
        return integer != null
                ? Values.integers(integers, missing)
                : real ? Values.reals(reals, missing) : Values.of(objects);
    }
}
