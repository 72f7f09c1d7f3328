package etlbench.load;

import etlbench.postgres.TableName;
import java.util.List;

/** What a load did, file by file. */
public record LoadSummary(List<Entry> entries, List<String> notes) {
    /**
     * A file, or one frame of it.
     *
     * @param skipped whether the table held it already; the numbers are then those of that earlier load
     */
    public record Entry(String name, TableName table, long rows, long rejected, boolean skipped) {}

    public List<Entry> loaded() {
        return entries.stream().filter(entry -> !entry.skipped).toList();
    }

    public long rows() {
        return loaded().stream().mapToLong(Entry::rows).sum();
    }

    public long rejected() {
        return loaded().stream().mapToLong(Entry::rejected).sum();
    }
}
