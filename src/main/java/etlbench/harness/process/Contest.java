package etlbench.harness.process;

import etlbench.files.Home;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** One piece of work, and the tools that do it. */
public interface Contest {
    /** Each tool's command, with bench first. It runs in an empty folder. */
    Map<String, ProcessBuilder> commands();

    /** Sets the scene for a run of this tool, outside its folder and off the clock. */
    default void prepare(String tool) {}

    /** Whether the run in this folder gave the right result, where its exit code does not show that. */
    default boolean isRight(Path folder) throws IOException {
        return true;
    }

    static ProcessBuilder bench(String... arguments) {
        ProcessBuilder command = new ProcessBuilder(Home.launcher().toString());
        // Nothing outlives a measured command, so the untimed first run must finish its class archive.
        command.environment().put("BENCH_CLASS_ARCHIVE", "wait");
        command.command().addAll(List.of(arguments));
        return command;
    }
}
