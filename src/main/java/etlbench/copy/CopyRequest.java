package etlbench.copy;

import etlbench.failure.Failure;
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

    public CopyRequest {
        if (mode.mirrors() && selection.where().isPresent()) {
            throw Failure.refused(
                    "--mirror makes whole tables equal to the source's, so it cannot keep the rows outside --where. Use --sync or --overwrite.");
        }
    }

    /** What becomes of a target table that holds other rows. */
    public enum Mode {
        REFUSE,
        SYNC,
        OVERWRITE,
        /** As {@link #OVERWRITE}, and the selection also ends with the source's definitions and no others. */
        MIRROR,
        /** As {@link #MIRROR}, but rows go by difference. */
        MIRROR_SYNC;

        public boolean syncs() {
            return this == SYNC || this == MIRROR_SYNC;
        }

        public boolean overwrites() {
            return this == OVERWRITE || this == MIRROR;
        }

        public boolean mirrors() {
            return this == MIRROR || this == MIRROR_SYNC;
        }
    }

    /** How rows are taken out of the source. */
    public enum Reader {
        SQL,
        /** Raw heap pages, where that is safe. It takes a superuser and the extension pageinspect. */
        PAGES
    }
}
