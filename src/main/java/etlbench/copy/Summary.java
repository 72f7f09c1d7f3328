package etlbench.copy;

import etlbench.postgres.TableName;
import java.util.List;
import java.util.Map;

/**
 * How a copy ended.
 *
 * @param rowsSent by this run, repairs included
 * @param rowsFromPages those of them that were decoded from raw pages; the rest were read through SQL
 * @param leftToSql the tables that the chosen reader could not take, by the reason
 * @param verifiedTables those whose digests were found equal on both sides
 * @param notes what was left behind, or came out differently
 * @param differences a line for each definition in the selection that is not the source's
 */
public record Summary(
        int tables,
        boolean changed,
        long rowsSent,
        long rowsFromPages,
        Map<String, List<TableName>> leftToSql,
        long bytesSent,
        int sequencesAdvanced,
        int verifiedTables,
        List<String> notes,
        List<String> differences) {}
