package etlbench.copy;

import static java.util.stream.Collectors.toMap;

import etlbench.postgres.TableName;
import etlbench.sink.CopyFormat;
import etlbench.verify.LargeObjects;
import etlbench.verify.TablePair;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * What a copy is about to do. Making one changes nothing.
 *
 * @param resumes whether an earlier attempt left a ledger
 * @param source what is read, in words that a later attempt can compare with its own
 * @param fingerprints of the selected objects, by which a resume notices a change
 * @param moreDisk about how many bytes the target needs for the old and the new rows to be there together
 * @param leftToSql the tables that the chosen reader cannot take, by the reason
 * @param notes what will be left behind or come out differently
 */
public record Plan(
        List<Entry> tables,
        boolean resumes,
        int jobs,
        String source,
        Map<String, String> fingerprints,
        SchemaChanges changes,
        LargeObjects largeObjects,
        boolean refreshesViews,
        EventTriggers eventTriggers,
        long moreDisk,
        Map<String, List<TableName>> leftToSql,
        List<String> notes) {

    /** What happens to one table. */
    public enum Action {
        CREATE("create and fill"),
        FILL("fill"),
        RESUME("resume"),
        RESTART("start again"),
        REPLACE_ROWS("replace the rows"),
        REPLACE_TABLE("drop, create and fill"),
        SYNC("repair what differs"),
        KEEP("nothing: it is equal");

        private final String phrase;

        Action(String phrase) {
            this.phrase = phrase;
        }

        /** Whether rows that were there before this copy may be lost. */
        public boolean destroys() {
            return this == REPLACE_ROWS || this == REPLACE_TABLE || this == SYNC;
        }

        @Override
        public String toString() {
            return phrase;
        }
    }

    /** Where a table's rows go. */
    public enum Placement {
        NOWHERE,
        /** Into the table, in pieces that commit one by one. It is for tables that hold nothing of the user's. */
        PIECEWISE,
        /** In the same way into a copy, which takes the table's place in the final transaction. */
        BESIDE,
        /** Into the table, by difference, in the final transaction. */
        IN_PLACE;

        boolean takesRanges() {
            return this == PIECEWISE || this == BESIDE;
        }
    }

    /**
     * @param needsProof whether it is verified even when the user waives that
     * @param rowsSoFar what earlier attempts have sent
     * @param bytesLeft how much of the source's table is still to be read
     */
    public record Entry(
            TablePair pair,
            Action action,
            Placement placement,
            CopyFormat format,
            boolean needsProof,
            long rowsSoFar,
            long bytesLeft) {}

    public List<Entry> tablesThat(Predicate<Action> test) {
        return tables.stream().filter(entry -> test.test(entry.action())).toList();
    }

    Map<TableName, Entry> byTable() {
        return tables.stream().collect(toMap(entry -> entry.pair().targetName(), entry -> entry));
    }

    /** Whether it deletes or replaces anything that was there before. */
    public boolean destroys() {
        return !tablesThat(Action::destroys).isEmpty()
                || !changes.removals().isEmpty()
                || !changes.redefinitions().isEmpty()
                || (!resumes
                        && !(largeObjects.changed().isEmpty()
                                && largeObjects.extra().isEmpty()));
    }

    boolean changesMoreThanRows() {
        return refreshesViews || !changes.steps().isEmpty() || !changes.labels().isEmpty() || !largeObjects.areEqual();
    }
}
