package etlbench.method;

import etlbench.failure.Failure;
import etlbench.files.Folders;
import etlbench.postgres.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A plugin's build.
 *
 * @param folder where its output goes
 * @param fingerprint of the plugin's files, kept in the folder once the build has succeeded
 */
public record Build(ProcessBuilder command, Path folder, String fingerprint) {
    boolean isDone() {
        try {
            return Files.readString(stamp()).equals(fingerprint);
        } catch (IOException neverBuilt) {
            return false;
        }
    }

    /** Builds from nothing, and says whether that worked. What the command printed is in {@link #log}. */
    public boolean run() {
        Folders.delete(folder);
        Folders.replace(log(), "");
        Programs.Output output = Programs.run(command);
        Folders.replace(log(), output.text() + "\n");
        if (output.exitCode() == 0) {
            Folders.replace(stamp(), fingerprint);
        } else {
            awaitInterruption();
        }
        return output.exitCode() == 0;
    }

    /** Ctrl-C reaches the build and us together. That is no failure of the build, and the next must not start. */
    private static void awaitInterruption() {
        try {
            Thread.sleep(500);
        } catch (InterruptedException e) {
            throw Failure.interrupted(e);
        }
    }

    public Path log() {
        return folder.resolve(".build.log");
    }

    private Path stamp() {
        return folder.resolve(".built");
    }
}
