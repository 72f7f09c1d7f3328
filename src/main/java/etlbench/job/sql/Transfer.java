package etlbench.job.sql;

import etlbench.failure.Failure;
import etlbench.progress.Progress;
import etlbench.progress.Units;
import etlbench.sink.CopyFormat;
import java.math.BigDecimal;
import java.text.Collator;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Hands a source's rows to a destination, a transaction's worth at a time. */
final class Transfer {
    private final RowBuffer rows;
    private final Step reading;
    private final long commit;
    private final OptionalInt key;
    private final long notifyEvery;
    private final Progress progress;

    private boolean waiting;
    private boolean handedOut;
    private @Nullable String lastKey;
    private long sent;
    private long committed;
    private long nextNotice;

    Transfer(RowBuffer rows, JobFile job, CommitPlan plan, Progress progress) {
        this.rows = rows;
        this.reading = job.source().data();
        this.commit = plan.rows();
        this.key = plan.key();
        this.notifyEvery = job.notifyEvery();
        this.nextNotice = notifyEvery;
        this.progress = progress;
    }

    /** Moves every row, and returns their number. */
    long into(Store.Intake intake) {
        waiting = rows.advance(reading);
        try {
            do {
                intake.write().accept(this);
                committed = sent;
            } while (waiting);
        } catch (Failure failure) {
            progress.note("Committed before the failure: " + Units.count(committed, "row") + ".");
            throw failure;
        }
        return sent;
    }

    /** Moves to the next row of this transaction. False where the destination is to commit. */
    boolean next() {
        if (handedOut) {
            handedOut = false;
            report();
            waiting = rows.advance(reading);
        }
        if (!waiting || (sent - committed >= commit && !continuesKey())) {
            return false;
        }
        if (++sent - committed == commit && key.isPresent()) {
            lastKey = rows.field(key.getAsInt());
        }
        handedOut = true;
        return true;
    }

    RowBuffer row() {
        return rows;
    }

    /** Whether another transaction follows this one. Known once {@link #next} is false. */
    boolean hasMore() {
        return waiting;
    }

    private boolean continuesKey() {
        if (key.isEmpty()) {
            return false;
        }
        String next = rows.field(key.getAsInt());
        return Objects.equals(lastKey, next)
                || (rows.format() != CopyFormat.BINARY && lastKey != null && next != null && mayBeEqual(lastKey, next));
    }

    /** A server may hold 1.0 and 1.00, or "é" and "E ", to be one key. To commit a little later is always safe. */
    private static boolean mayBeEqual(String one, String other) {
        try {
            return new BigDecimal(one).compareTo(new BigDecimal(other)) == 0;
        } catch (NumberFormatException words) {
            Collator letters = Collator.getInstance(Locale.ROOT);
            letters.setStrength(Collator.PRIMARY);
            letters.setDecomposition(Collator.CANONICAL_DECOMPOSITION);
            return letters.equals(
                    one.strip().toLowerCase(Locale.ROOT), other.strip().toLowerCase(Locale.ROOT));
        }
    }

    private void report() {
        if (sent == nextNotice) {
            nextNotice += notifyEvery;
            progress.note("Sent: " + Units.count(sent, "row"));
        } else if (notifyEvery == 0 && (sent & 0xFFFF) == 0) {
            progress.status("Sent: " + Units.count(sent, "row"));
        }
    }
}
