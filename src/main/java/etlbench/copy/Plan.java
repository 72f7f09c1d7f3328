package etlbench.copy;

import etlbench.postgres.TableName;
import etlbench.sink.CopyFormat;
import etlbench.sink.Step;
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
 * @param steps what to create, and what to grant at the end
 * @param leftToSql the tables that the chosen reader cannot take, by the reason
 * @param notes what will be left behind or come out differently
 */
public record Plan(
        List<Entry> tables,
        boolean resumes,
        int jobs,
        String source,
        Map<String, String> fingerprints,
        List<Step> steps,
        LargeObjects largeObjects,
        boolean refreshesViews,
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

        /** Whether the table is filled range by range. */
        boolean loads() {
            return this != SYNC && this != KEEP;
        }

        @Override
        public String toString() {
            return phrase;
        }
    }

    /**
     * @param needsProof whether it is verified even when the user waives that
     * @param rowsSoFar what earlier attempts have put into the table
     * @param bytesLeft how much of the source's table is still to be read
     */
    public record Entry(
            TablePair pair, Action action, CopyFormat format, boolean needsProof, long rowsSoFar, long bytesLeft) {}

    public List<Entry> tablesThat(Predicate<Action> test) {
        return tables.stream().filter(entry -> test.test(entry.action())).toList();
    }

    /** Whether it deletes or replaces anything that was there before. */
    public boolean destroys() {
        return !tablesThat(Action::destroys).isEmpty()
                || (!resumes
                        && !(largeObjects.changed().isEmpty()
                                && largeObjects.extra().isEmpty()));
    }

    /** Whether there is nothing to do, except perhaps to move sequences on. */
    boolean isEmpty() {
        return !resumes
                && !refreshesViews
                && steps.isEmpty()
                && largeObjects.areEqual()
                && tablesThat(action -> action != Action.KEEP).isEmpty();
    }
}
