package etlbench.load;

import static java.util.stream.Collectors.joining;

import etlbench.format.Batch;
import etlbench.sink.encode.Texts;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The first records of a file, as hashes. Two files that share half of them are versions of one file, however it was
 * packed, lengthened or mended.
 */
final class Opening {
    private static final int RECORDS = 16;

    private final Set<String> hashes = new LinkedHashSet<>();
    private int seen;

    boolean isComplete() {
        return seen == RECORDS;
    }

    void add(Batch batch) {
        for (int index = 0; index < batch.size() && !isComplete(); index++, seen++) {
            String text = batch.record(index).stream()
                    .map(value -> value == null ? "" : Texts.of(value))
                    .collect(joining("\t"));
            if (!text.isBlank()) {
                hashes.add(Integer.toHexString(text.hashCode()));
            }
        }
    }

    /** @param other as {@link #toString} gave it */
    boolean repeats(String other) {
        List<String> others = List.of(other.split(" "));
        long shared = others.stream().filter(hashes::contains).count();
        return shared > 0 && 2 * shared >= Math.min(others.size(), hashes.size());
    }

    @Override
    public String toString() {
        return String.join(" ", hashes);
    }
}
