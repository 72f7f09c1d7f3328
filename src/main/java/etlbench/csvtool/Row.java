package etlbench.csvtool;

import static java.nio.charset.StandardCharsets.UTF_8;

import etlbench.format.csv.CsvBatch;
import etlbench.sink.encode.EncodedRows;
import etlbench.sink.encode.Encoder;
import etlbench.sink.encode.Spelling;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;

/** A cursor over records whose values have their columns' types. The loader's parser and encoders give them those. */
final class Row {
    /** Takes one row after another. */
    interface Visitor {
        void visit(Row row) throws IOException;
    }

    /** Thrown by a visitor whose format cannot hold the row. */
    static final class Unfit extends RuntimeException {
        Unfit(String problem) {
            super(problem);
        }
    }

    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private final CsvInput csv;
    private final List<String> names;
    private final int[] wanted;
    private final int[] columnOfWanted;
    private final List<Encoder> encoders = new ArrayList<>();
    private final EncodedRows encoded = new EncodedRows();
    private final int[] offsets;
    private final int[] lengths;
    private byte[] values = {};
    private int end;

    Row(CsvInput csv, Projection projection, Spelling.Decimal decimal) {
        this.csv = csv;
        names = projection.names();
        wanted = projection.fields().stream().mapToInt(field -> field).sorted().toArray();
        columnOfWanted = Arrays.stream(wanted).map(projection.fields()::indexOf).toArray();
        offsets = new int[wanted.length];
        lengths = new int[wanted.length];
        List<Spelling> spellings = new Spelling(decimal, Spelling.DateOrder.YMD, "UTC")
                .learntFrom(csv.layout().samples());
        for (int index = 0; index < wanted.length; index++) {
            encoders.add(Encoder.of(
                    projection.columns().get(columnOfWanted[index]).type().readAs, spellings.get(wanted[index])));
        }
    }

    /**
     * Visits each record that is not blank, and returns how many were blank.
     *
     * @param positions gives where in the file an index of the block's bytes is
     */
    int each(Block block, IntToLongFunction positions, Visitor visitor) throws IOException {
        int records = block.quotedRecords()
                .orElseGet(() -> csv.boundaries()
                        .scan(block.bytes(), block.from(), block.to(), true)
                        .records());
        encoded.encode(
                new CsvBatch(block.bytes(), block.from(), block.to(), records, csv.layout(), wanted, ""), encoders);
        if (!encoded.problems().isEmpty()) {
            EncodedRows.Problem problem = encoded.problems().get(0);
            throw csv.badRecord(positions.applyAsLong(start(block, problem.record())), explain(problem));
        }
        values = encoded.bytes().array();
        end = 0;
        for (int row = 0; row < encoded.count(); row++) {
            advance();
            try {
                visitor.visit(this);
            } catch (Unfit unfit) {
                throw csv.badRecord(
                        positions.applyAsLong(start(block, encoded.recordOf(row))), String.valueOf(unfit.getMessage()));
            }
        }
        return encoded.blanks();
    }

    /** A row of binary COPY is a count of fields, then each field's length and bytes. */
    private void advance() {
        int at = end + Short.BYTES;
        for (int column : columnOfWanted) {
            lengths[column] = (int) INTS.get(values, at);
            offsets[column] = at + Integer.BYTES;
            at = offsets[column] + length(column);
        }
        end = at;
    }

    private int start(Block block, int record) {
        return record == 0
                ? block.from()
                : csv.boundaries()
                        .scan(block.bytes(), block.from(), block.to(), true, record)
                        .end();
    }

    private String explain(EncodedRows.Problem problem) {
        String reason = problem.reason()
                .replaceFirst("Pass the file's --encoding.*", "Convert the file")
                .replace("does not fit bigint", "is not a whole number of 64 bits. Make the column float or string");
        return problem.column() < 0 ? reason : "in " + names.get(columnOfWanted[problem.column()]) + ", " + reason;
    }

    /** Whether the field is empty and, for a string, also not in quotes. */
    boolean isNull(int column) {
        return lengths[column] < 0;
    }

    long number(int column) {
        return (long) LONGS.get(values, offsets[column]);
    }

    double real(int column) {
        return Double.longBitsToDouble(number(column));
    }

    boolean truth(int column) {
        return values[offsets[column]] != 0;
    }

    String text(int column) {
        return new String(bytes(), offsets[column], length(column), UTF_8);
    }

    /** Holds each string as UTF-8, at its {@link #offset}. */
    byte[] bytes() {
        return values;
    }

    int offset(int column) {
        return offsets[column];
    }

    int length(int column) {
        return Math.max(0, lengths[column]);
    }
}
