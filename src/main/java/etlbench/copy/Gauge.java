package etlbench.copy;

import etlbench.progress.Progress;
import etlbench.progress.Units;
import etlbench.sink.CopyWriter;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;

/** Counts what is sent, says how far that is, and holds the workers back to the user's rate. */
final class Gauge implements CopyWriter.Meter {
    private static final long STATUS_NANOSECONDS = 100_000_000;

    private final Progress progress;
    private final OptionalLong bytesPerSecond;
    private long rows;
    private long bytes;
    private long ranges;
    private long decodedRows;
    private long nextSendAt = System.nanoTime();
    private long shownAt = System.nanoTime();

    // Progress is known in bytes on the source's disk, and seen in bytes on the wire. Finished ranges give the ratio.
    private long stageStartedAt = System.nanoTime();
    private long bytesBeforeStage;
    private long storedInStage;
    private long storedFinished;
    private long sentFinished;

    Gauge(Progress progress, OptionalLong bytesPerSecond) {
        this.progress = progress;
        this.bytesPerSecond = bytesPerSecond;
    }

    /** @param storedBytes what is about to be read, as it lies on the source; 0 if that is not known */
    synchronized void begin(long storedBytes) {
        stageStartedAt = System.nanoTime();
        bytesBeforeStage = bytes;
        storedInStage = storedBytes;
        storedFinished = 0;
        sentFinished = 0;
    }

    synchronized void finished(long storedBytes, long sentBytes) {
        storedFinished += storedBytes;
        sentFinished += sentBytes;
        ranges++;
    }

    @Override
    public void sent(long moreRows, long moreBytes) {
        long wakeAt = count(moreRows, moreBytes);
        for (long wait = wakeAt - System.nanoTime(); wait > 0; wait = wakeAt - System.nanoTime()) {
            LockSupport.parkNanos(wait);
        }
    }

    /** Counts without holding anyone back. Returns when the sender may go on. */
    synchronized long count(long moreRows, long moreBytes) {
        rows += moreRows;
        bytes += moreBytes;
        long now = System.nanoTime();
        if (now - shownAt > STATUS_NANOSECONDS) {
            shownAt = now;
            progress.status(() -> status(now));
        }
        // A pause earns at most a moment's credit, so that no burst follows it.
        nextSendAt = bytesPerSecond.isEmpty()
                ? now
                : Math.max(nextSendAt, now - STATUS_NANOSECONDS)
                        + moreBytes * 1_000_000_000 / bytesPerSecond.getAsLong();
        return nextSendAt;
    }

    private String status(long now) {
        double seconds = (now - stageStartedAt) / 1e9;
        double sent = (double) (bytes - bytesBeforeStage);
        String status = "Copying: " + Units.count(rows, "row") + ", " + Units.bytes((double) bytes) + ", "
                + Units.bytes(sent / seconds) + "/s";
        if (storedInStage == 0) {
            return status;
        }
        double stored = sentFinished == 0 ? sent : sent * storedFinished / sentFinished;
        double share = Math.min(0.99, Math.max(stored, (double) storedFinished) / storedInStage);
        return status + ", " + (int) (100 * share) + "%, " + Units.seconds(seconds * (1 - share) / share) + " left";
    }

    /** Notes that so many of the rows that were sent came from raw pages. */
    synchronized void decoded(long moreRows) {
        decodedRows += moreRows;
    }

    synchronized long decodedRows() {
        return decodedRows;
    }

    synchronized long finishedRanges() {
        return ranges;
    }

    synchronized long rows() {
        return rows;
    }

    synchronized long bytes() {
        return bytes;
    }
}
