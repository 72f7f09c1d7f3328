package etlbench.dataset;

import etlbench.postgres.Session;
import etlbench.progress.Progress;
import java.util.List;

/**
 * Test data in the schema {@code public}.
 *
 * @param definition the SQL for the empty tables
 * @param indexes the SQL for their keys and indexes
 */
public record Dataset(String name, List<String> tables, String definition, String indexes, Contents contents) {
    /** Where the rows come from. */
    public interface Contents {
        /** For reports. When it changes, the rows are seeded again. */
        String origin();

        void fill(Session source, Progress progress);
    }
}
