package etlbench.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import etlbench.failure.Failure;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds and runs programs, PostgreSQL's own above all. */
public final class Programs {
    private static final Pattern VERSION = Pattern.compile("\\(PostgreSQL\\) (\\d+)");

    /** Where packages put PostgreSQL when they keep it off the PATH: a folder, and a glob for those within it. */
    private static final List<Map.Entry<String, String>> PACKAGE_FOLDERS = List.of(
            Map.entry("/usr/lib/postgresql", "*"),
            Map.entry("/usr", "pgsql-*"),
            Map.entry("/opt/homebrew/opt", "{postgresql*,libpq}"),
            Map.entry("/usr/local/opt", "{postgresql*,libpq}"),
            Map.entry("/Applications/Postgres.app/Contents/Versions", "[0-9]*"));

    /** What a program printed, on both streams, and how it ended. */
    public record Output(int exitCode, String text) {}

    private Programs() {}

    /** The program as a shell would find it. */
    public static Optional<Path> onPath(String program) {
        return executables(path(), program).stream().findFirst();
    }

    /** Every copy of one of PostgreSQL's programs: those on the PATH, then those of packages, newest first. */
    public static List<Path> installed(String program) {
        List<Path> folders = path();
        for (Map.Entry<String, String> place : PACKAGE_FOLDERS) {
            SortedSet<Path> found = new TreeSet<>(Comparator.reverseOrder());
            try (DirectoryStream<Path> homes = Files.newDirectoryStream(Path.of(place.getKey()), place.getValue())) {
                homes.forEach(home -> found.add(home.resolve("bin")));
            } catch (IOException absent) {
                continue;
            }
            folders.addAll(found);
        }
        return executables(folders, program);
    }

    /** The major version that a command such as {@code pg_dump --version} prints, or 0 if it does not run. */
    public static int majorVersion(List<String> command) {
        Matcher version = VERSION.matcher(run(new ProcessBuilder(command)).text());
        return version.find() ? Integer.parseInt(version.group(1)) : 0;
    }

    /** Runs a program to its end, with no input. One that cannot be started gives 127, as in a shell. */
    public static Output run(ProcessBuilder program) {
        return run(program, process -> {});
    }

    /** The same, but the program is killed if it takes longer. */
    public static Output run(ProcessBuilder program, Duration limit) {
        return run(
                program,
                process -> CompletableFuture.delayedExecutor(limit.toMillis(), TimeUnit.MILLISECONDS)
                        .execute(() -> {
                            if (process.isAlive()) {
                                process.descendants().forEach(ProcessHandle::destroyForcibly);
                                process.toHandle().destroyForcibly();
                            }
                        }));
    }

    private static Output run(ProcessBuilder program, Consumer<Process> started) {
        try {
            Process process = program.redirectErrorStream(true).start();
            started.accept(process);
            process.getOutputStream().close();
            String text = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Output(process.waitFor(), text.strip());
        } catch (IOException e) {
            return new Output(127, String.valueOf(e.getMessage()));
        } catch (InterruptedException e) {
            throw Failure.interrupted(e);
        }
    }

    private static List<Path> path() {
        List<Path> folders = new ArrayList<>();
        for (String folder : requireNonNullElse(System.getenv("PATH"), "").split(File.pathSeparator)) {
            folders.add(Path.of(folder).toAbsolutePath());
        }
        return folders;
    }

    private static List<Path> executables(List<Path> folders, String program) {
        return folders.stream()
                .map(folder -> folder.resolve(program))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .distinct()
                .toList();
    }
}
