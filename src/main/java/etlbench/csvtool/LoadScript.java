package etlbench.csvtool;

import etlbench.failure.Failure;
import etlbench.postgres.Programs;
import etlbench.progress.Progress;
import etlbench.progress.Units;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Runs the user's script once for each segment. */
public final class LoadScript {
    private final Path script;
    private final Progress progress;
    private final Set<Process> running = ConcurrentHashMap.newKeySet();
    private final Map<Path, Integer> exitCodes = new ConcurrentHashMap<>();

    public LoadScript(Path script, Progress progress) {
        // A bare name is a file here if there is one, and otherwise a program on the PATH.
        this.script = Files.exists(script)
                ? script.toAbsolutePath()
                : Programs.onPath(script.toString()).orElse(script);
        this.progress = progress;
        if (!Files.isRegularFile(this.script) || !Files.isExecutable(this.script)) {
            throw Failure.refused(
                    Files.exists(script)
                            ? script + " cannot be run. Try: chmod +x " + script
                            : "There is no script " + script + ".");
        }
    }

    /** Runs it on every segment, also after some have failed, and returns their number. */
    public int run(Segments segments, int poolSize) throws IOException {
        List<Path> all = segments.finished(progress);
        Iterator<Path> rest = all.iterator();
        try {
            Workers.run(Math.min(poolSize, all.size()), () -> rest.hasNext() ? task(rest.next(), all.size()) : null);
        } finally {
            // After an interruption, some are still running.
            for (Process process : running) {
                process.descendants().forEach(ProcessHandle::destroy);
                process.destroy();
            }
        }
        List<String> failed = all.stream()
                .filter(segment -> exitCodes.getOrDefault(segment, 0) != 0)
                .map(segment -> segment + " (exit code " + exitCodes.get(segment) + ")")
                .toList();
        if (!failed.isEmpty()) {
            throw Failure.failed("The script failed on " + failed.size() + " of " + Units.count(all.size(), "segment")
                    + ":\n  " + String.join("\n  ", failed));
        }
        return all.size();
    }

    private Workers.Task task(Path segment, int total) throws IOException {
        // A path that starts with a dash would be taken for a flag.
        String argument = segment.toString().startsWith("-") ? "./" + segment : segment.toString();
        Process process = new ProcessBuilder(script.toString(), argument)
                .inheritIO()
                .redirectInput(new File("/dev/null"))
                .start();
        running.add(process);
        return () -> {
            exitCodes.put(segment, process.onExit().join().exitValue());
            running.remove(process);
            progress.status("Loading: " + exitCodes.size() + " of " + Units.count(total, "segment"));
        };
    }
}
