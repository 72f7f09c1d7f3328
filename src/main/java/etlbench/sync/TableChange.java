package etlbench.sync;

import etlbench.verify.Comparison;
import etlbench.verify.Difference;
import etlbench.verify.Digest;
import etlbench.verify.TablePair;
import java.util.Optional;

/**
 * What must change in one target table.
 *
 * @param wanted the digest of the source's rows
 * @param found the digest of the target's rows when the difference was taken
 * @param rows those that differ; empty if all the target's rows go and all the source's come
 */
public record TableChange(Comparison comparison, Digest wanted, Digest found, Optional<Difference.Unmatched> rows) {
    public TablePair pair() {
        return comparison.pair();
    }

    public boolean isEmpty() {
        return wanted.equals(found);
    }

    long incomingRows() {
        return rows.map(some -> some.inSource().digest()).orElse(wanted).rows();
    }

    long outgoingRows() {
        return rows.map(some -> some.inTarget().digest()).orElse(found).rows();
    }

    /** Whether the planner's statistics are likely to be out of date afterwards. */
    public boolean isLarge() {
        return !isEmpty() && 10 * Math.max(incomingRows(), outgoingRows()) > found.rows();
    }
}
