package etlbench.copy;

import etlbench.postgres.Endpoints;
import etlbench.verify.Selection;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * What a user asks of a copy.
 *
 * @param keepAccess whether created objects get the source's owners and grants
 * @param verify whether a copy that ran straight through is compared with its source; a resumed one always is
 * @param sequences whether they are advanced, which takes the right to read them
 * @param bytesPerSecond the most that may be read from the source
 * @param rangeBytes how much goes in one transaction; by default this follows the size of the copy
 */
public record CopyRequest(
        Endpoints endpoints,
        Selection selection,
        Mode mode,
        Reader reader,
        OptionalInt jobs,
        boolean keepAccess,
        boolean verify,
        boolean sequences,
        OptionalLong bytesPerSecond,
        OptionalLong rangeBytes) {

    /** What becomes of a target table that holds other rows. */
    public enum Mode {
        REFUSE,
        SYNC,
        OVERWRITE
    }

    /** How rows are taken out of the source. */
    public enum Reader {
        SQL,
        /** Raw heap pages, where that is safe. It takes a superuser and the extension pageinspect. */
        PAGES
    }
}
