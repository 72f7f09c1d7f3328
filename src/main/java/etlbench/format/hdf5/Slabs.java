package etlbench.format.hdf5;

import etlbench.format.Source;
import etlbench.progress.Units;
import io.jhdf.api.Dataset;
import io.jhdf.api.dataset.ChunkedDataset;
import io.jhdf.api.dataset.ContiguousDataset;
import io.jhdf.dataset.DatasetBase;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Ranges of a dataset's rows as bytes. The columns that share it ask for the same range in turn, so it keeps the last. */
final class Slabs {
    private final Dataset dataset;
    private final long[] shape;
    private final int rowBytes;
    private ByteBuffer slab = ByteBuffer.allocate(0);
    private long first;
    private long end;

    Slabs(Dataset dataset) throws IOException {
        this.dataset = dataset;
        this.shape = dataset.getDimensionsAsLong();
        long bytes = Arrays.stream(shape).skip(1).reduce(dataset.getDataType().getSize(), Math::multiplyExact);
        if (bytes > Source.LONGEST_RECORD_BYTES) {
            throw new IOException("a row of " + dataset.getPath() + " is larger than the limit of "
                    + Units.bytes(Source.LONGEST_RECORD_BYTES));
        }
        this.rowBytes = (int) bytes;
    }

    Dataset dataset() {
        return dataset;
    }

    long rows() {
        return shape[0];
    }

    int rowBytes() {
        return rowBytes;
    }

    ByteBuffer read(long from, int count) throws IOException {
        if (from < first || from + count > end) {
            load(from, from + count);
        }
        return slab.slice(Math.toIntExact((from - first) * rowBytes), count * rowBytes);
    }

    private void load(long from, long to) throws IOException {
        first = from;
        end = to;
        if (dataset instanceof ChunkedDataset chunked) {
            // A chunk is decompressed whole, so the rest of it is kept for the next range.
            long chunkRows = chunked.getChunkDimensions()[0];
            end = Math.min(rows(), (to + chunkRows - 1) / chunkRows * chunkRows);
            long[] corner = new long[shape.length];
            corner[0] = from;
            int[] size = Arrays.stream(shape).mapToInt(length -> (int) length).toArray();
            size[0] = Math.toIntExact(end - from);

            slab = ((DatasetBase) dataset).getSliceDataBuffer(corner, size);
        } else if (dataset instanceof ContiguousDataset contiguous) {
            // The library's own slices read these a row at a time.
            slab = dataset.getHdfFile()
                    .getHdfBackingStorage()
                    .readBufferFromAddress(
                            contiguous.getDataAddress() + from * rowBytes, Math.toIntExact((to - from) * rowBytes));
        } else {
            first = 0;
            end = rows();
            slab = ((DatasetBase) dataset).getDataBuffer();
        }
    }
}
