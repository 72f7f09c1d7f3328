package etlbench.job.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import etlbench.failure.Failure;
import etlbench.files.Folders;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The files {@code todo}, {@code wip} and {@code completed}. A key is written to its next list before it leaves its
 * last, so a kill may leave it on two and never on none. Only the table's history says what is loaded.
 */
final class WorkLists implements AutoCloseable {
    private final Path todo;
    private final Path wip;
    private final Path completed;
    private final FileChannel lock;
    private final Set<String> inProgress;
    private final Set<String> done;
    // Keys that have moved on, and are still written in todo.
    private final Set<String> taken = new HashSet<>();
    private Set<String> waiting = new LinkedHashSet<>();
    private int staleInWip;

    WorkLists(Path folder) throws IOException {
        todo = folder.resolve("todo");
        wip = folder.resolve("wip");
        completed = folder.resolve("completed");
        if (!Files.exists(todo) && !Files.exists(wip)) {
            throw Failure.refused("There is no " + todo + ". Write the S3 keys to load into it, one a line.");
        }
        lock = FileChannel.open(folder.resolve(".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (lock.tryLock() == null) {
            throw Failure.refused("Another job is working on the lists in " + folder + ".");
        }
        inProgress = keys(wip).collect(Collectors.toCollection(LinkedHashSet::new));
        done = keys(completed).collect(Collectors.toCollection(HashSet::new));
        taken.addAll(inProgress);
        rewriteTodo();
    }

    /** The keys in {@code wip}. */
    List<String> inProgress() {
        return List.copyOf(inProgress);
    }

    /** The next keys of {@code todo}. */
    List<String> upcoming(int count) {
        return waiting.stream().limit(count).toList();
    }

    void begin(List<String> keys) throws IOException {
        keys.forEach(waiting::remove);
        inProgress.addAll(keys);
        append(wip, keys);
        taken.addAll(keys);
        if (isDue(taken.size(), waiting.size())) {
            rewriteTodo();
        }
    }

    void complete(String key) throws IOException {
        if (done.add(key)) {
            append(completed, List.of(key));
        }
        inProgress.remove(key);
        if (isDue(++staleInWip, inProgress.size())) {
            rewriteWip();
        }
    }

    /** To rewrite a long list for each key would take time in the square of its length. */
    private static boolean isDue(int stale, int left) {
        return stale * 100L >= left;
    }

    /** Comments and blank lines stay. It is read anew, since keys may be added while a job runs. */
    private void rewriteTodo() throws IOException {
        if (!taken.isEmpty()) {
            write(todo, lines(todo).filter(line -> !taken.contains(line.strip())));
            taken.clear();
        }
        waiting = keys(todo).collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private void rewriteWip() {
        write(wip, inProgress.stream());
        staleInWip = 0;
    }

    private static void append(Path file, List<String> keys) throws IOException {
        try (RandomAccessFile list = new RandomAccessFile(file.toFile(), "rw")) {
            list.seek(Math.max(0, list.length() - 1));
            int last = list.read();
            list.write(((last < 0 || last == '\n' ? "" : "\n") + String.join("\n", keys) + "\n").getBytes(UTF_8));
        }
    }

    private static Stream<String> keys(Path list) throws IOException {
        return lines(list).map(String::strip).filter(line -> !line.isEmpty() && !line.startsWith("#"));
    }

    private static Stream<String> lines(Path list) throws IOException {
        return Files.exists(list) ? Files.readString(list).replace("\uFEFF", "").lines() : Stream.empty();
    }

    private static void write(Path list, Stream<String> lines) {
        Folders.replace(list, lines.map(line -> line + "\n").collect(joining()));
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            rewriteTodo();
            if (staleInWip > 0) {
                rewriteWip();
            }
        }
    }
}
