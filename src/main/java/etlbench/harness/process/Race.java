package etlbench.harness.process;

import etlbench.failure.Failure;
import etlbench.files.Folders;
import etlbench.files.TemporaryFolder;
import etlbench.progress.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Times the commands of a contest, each as a whole process, and checks every result. */
public record Race(TemporaryFolder scratch, Progress progress) {
    private static final int TIMEOUT_SECONDS = 3600;

    /** Each tool's measurements. The tools take turns, so that a slow minute of the machine's hits them all. */
    public Map<String, List<Measurement>> run(String work, Contest contest, int rounds) throws IOException {
        Map<String, List<Measurement>> measured = new LinkedHashMap<>();
        for (int round = 1; round <= rounds; round++) {
            for (Map.Entry<String, ProcessBuilder> tool : contest.commands().entrySet()) {
                contest.prepare(tool.getKey());
                measured.computeIfAbsent(tool.getKey(), name -> new ArrayList<>())
                        .add(measure(work + " by " + tool.getKey(), contest, tool.getValue()));
            }
        }
        return measured;
    }

    private Measurement measure(String title, Contest contest, ProcessBuilder command) throws IOException {
        Path folder = Files.createDirectory(scratch.resolve("run"));
        Path log = Files.writeString(scratch.resolve("log"), "");
        progress.status("Timing: " + title);
        Measurement measurement = new Supervisor()
                .run(command.directory(folder.toFile()), log, TIMEOUT_SECONDS, Long.MAX_VALUE, seconds -> true);
        if (!measurement.succeeded() || !contest.isRight(folder)) {
            throw Failure.failed(title + (measurement.succeeded() ? " gave a wrong result" : " failed") + ". It said:\n"
                    + Files.readString(log));
        }
        Folders.delete(folder);
        return measurement;
    }
}
