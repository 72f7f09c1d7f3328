package etlbench.load;

import etlbench.progress.Progress;
import etlbench.progress.Units;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a load has done for good, over all its attempts, and how far it has come. */
final class Tally {
    private final Progress progress;
    private final Map<String, LoadSummary.Entry> entries = new LinkedHashMap<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private long steps;
    private long rows;
    private double bytes;
    private long allBytes;

    Tally(Progress progress) {
        this.progress = progress;
    }

    synchronized void loaded(Contribution contribution) {
        advance();
        entries.put(
                contribution.name,
                new LoadSummary.Entry(
                        contribution.name,
                        contribution.target.name(),
                        contribution.rows.get(),
                        contribution.rejected.get(),
                        false));
        contribution.notes.forEach(note -> note(contribution.name + ": " + note));
        if (contribution.blanks.get() > 0) {
            note(contribution.name + ": passed over " + Units.count(contribution.blanks.get(), "row")
                    + " with nothing in any field");
        }
    }

    synchronized void skipped(String name, Target target, History.Entry earlier) {
        entries.putIfAbsent(name, new LoadSummary.Entry(name, target.name(), earlier.rows(), earlier.rejected(), true));
    }

    synchronized void note(String line) {
        notes.add(line);
    }

    /** An attempt counts its rows from nothing. */
    synchronized void begin(long inputBytes) {
        rows = 0;
        bytes = 0;
        allBytes = Math.max(1, inputBytes);
    }

    /** So much of the input needs no reading. */
    synchronized void passed(double inputBytes) {
        bytes += inputBytes;
    }

    synchronized void read(Parcel parcel, double inputBytes) {
        bytes += inputBytes;

        rows += parcel.batch().size();
        progress.status(() -> "Loading: " + Units.count(rows, "record") + ", " + (int) (100 * bytes / allBytes) + "%, "
                + parcel.part().name());
    }

    /** Something has been committed. */
    synchronized void advance() {
        steps++;
    }

    synchronized long steps() {
        return steps;
    }

    synchronized LoadSummary summary() {
        return new LoadSummary(List.copyOf(entries.values()), List.copyOf(notes));
    }
}
