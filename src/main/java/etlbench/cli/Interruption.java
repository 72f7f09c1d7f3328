package etlbench.cli;

import etlbench.postgres.Session;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Turns Ctrl-C and SIGTERM into a failure of the running command, and lets that clean up before the JVM ends. */
final class Interruption {
    private static final long PATIENCE_SECONDS = 120;
    private static volatile boolean happened;

    private final Thread command = Thread.currentThread();
    private final CountDownLatch finished = new CountDownLatch(1);

    private Interruption() {}

    static Interruption watch() {
        Interruption interruption = new Interruption();
        Runtime.getRuntime().addShutdownHook(new Thread(interruption::stopCommand));
        return interruption;
    }

    static boolean happened() {
        return happened;
    }

    void finish() {
        finished.countDown();
    }

    private void stopCommand() {
        if (finished.getCount() == 0) {
            return;
        }
        happened = true;
        Session.abortAll();
        command.interrupt();
        try {
            if (!finished.await(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
                Terminal.STDERR.note("bench: Gave up waiting for the clean-up. The next run finishes it.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
