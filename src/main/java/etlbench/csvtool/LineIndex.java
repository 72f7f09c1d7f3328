package etlbench.csvtool;

import etlbench.format.csv.LineCounter;
import etlbench.progress.Progress;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * How many records end before each 64 KiB of a file, as far as it has no quotes. Until a quote, no stretch depends on
 * the one before it, so every processor can count.
 */
final class LineIndex {
    private static final int STEP = LineCounter.MOST_BYTES;
    private static final int STEPS_IN_A_READ = 4;

    private final CsvInput csv;
    // Each step is counted with the byte before it, so the first starts one byte after this.
    private final long start;
    // Zero where a step has a quote, or was not counted.
    private final int[] counts;
    private int step;
    private long recordsBeforeStep;

    /** @param end how far to count */
    LineIndex(CsvInput csv, long end, Progress progress) {
        this.csv = csv;
        this.start = csv.records().position();
        this.counts = new int[(int) (Math.max(0, end - start - 1) / STEP)];
        AtomicInteger next = new AtomicInteger();
        Workers.onEachProcessor(() -> count(next, progress));
    }

    private void count(AtomicInteger next, Progress progress) throws IOException {
        LineCounter counter = new LineCounter();
        byte[] bytes = new byte[STEPS_IN_A_READ * STEP + 1];
        for (int first = next.getAndAdd(STEPS_IN_A_READ);
                first < counts.length;
                first = next.getAndAdd(STEPS_IN_A_READ)) {
            int steps = Math.min(STEPS_IN_A_READ, counts.length - first);
            csv.read(bytes, 0, steps * STEP + 1, position(first));
            for (int index = 0; index < steps; index++) {
                counts[first + index] = counter.count(bytes, 1 + index * STEP, STEP);
                if (counts[first + index] == 0) {
                    next.set(counts.length);
                }
            }
            if (first % 1024 == 0) {
                csv.report("Counting", position(first), progress);
            }
        }
    }

    private long position(int number) {
        return start + (long) number * STEP;
    }

    /** As {@link RecordWalk#skip}, for a walk that has passed so many records, but without reading most of them. */
    long skip(RecordWalk walk, long passed, long records) throws IOException {
        while (step < counts.length && counts[step] > 0 && recordsBeforeStep + counts[step] < passed + records) {
            recordsBeforeStep += counts[step++];
        }
        if (position(step) <= walk.position()) {
            return walk.skip(records);
        }
        long jumped = recordsBeforeStep - passed;
        return jumped + walk.over(position(step), csv.size()).skip(records - jumped);
    }
}
