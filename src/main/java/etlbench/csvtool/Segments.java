package etlbench.csvtool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import etlbench.failure.Failure;
import etlbench.files.Folders;
import etlbench.files.KeptAside;
import etlbench.progress.Progress;
import etlbench.progress.Units;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The folder that holds one input's segments. A list beside it names each segment before that is written, so that even
 * after a kill bench knows which files are its own.
 */
public final class Segments {
    private static final String FIRST_LINE = "bench segments 1";
    private static final String LAST_LINE = "complete";
    private static final String WITHDRAWN = "one had no rows";
    private static final Pattern NAME = Pattern.compile("(\\d{1,18})/(\\d{1,18})\\.(?:csv|json|parquet)");

    private final Path folder;
    private final Path list;

    public Segments(Path input, Path outputFolder) {
        folder = outputFolder.resolve(Manifest.hash(input));
        list = outputFolder.resolve("." + Manifest.hash(input) + ".segments");
    }

    public Path folder() {
        return folder;
    }

    /** Removes the segments that are as bench wrote them, and the folders that this empties. Returns their number. */
    public long remove() throws IOException {
        return remove(false);
    }

    private long remove(boolean evenIfChanged) throws IOException {
        List<String> listed = listed();
        // The list's last line is written after every segment, so a newer file is somebody's edit or replacement.
        long finished =
                listed.contains(LAST_LINE) && !evenIfChanged ? list.toFile().lastModified() : Long.MAX_VALUE;
        long removed = 0;
        Set<Path> batches = new LinkedHashSet<>();
        for (Path segment : paths(listed.stream())) {
            removed += segment.toFile().lastModified() <= finished && Files.deleteIfExists(segment) ? 1 : 0;
            batches.add(requireNonNull(segment.getParent()));
        }
        batches.add(folder);
        for (Path batch : batches) {
            // This fails, as it should, on a folder that holds anything else.
            if (Files.isDirectory(batch, LinkOption.NOFOLLOW_LINKS)) {
                batch.toFile().delete();
            }
        }
        Files.deleteIfExists(list);
        return removed;
    }

    /** Those of a transform that finished or, where there is no list, whatever another tool left. In the input's order. */
    List<Path> finished(Progress progress) throws IOException {
        List<String> listed = listed();
        if (listed.contains(LAST_LINE)) {
            List<Path> named = paths(listed.stream());
            List<Path> left = named.stream().filter(Files::exists).toList();
            int gone = named.size() - Collections.frequency(listed, WITHDRAWN) - left.size();
            if (gone > 0 && left.isEmpty()) {
                throw Failure.refused("The segments in " + folder + " are gone. Run bench csv transform again.");
            }
            if (gone > 0) {
                // To delete those that loaded is how a user tries the others again.
                progress.note("Removed since the transform, and so not loaded: " + Units.count(gone, "segment") + ".");
            }
            return left;
        }
        if (!listed.isEmpty()) {
            throw Failure.refused("The transform into " + folder + " did not finish. Run it again.");
        }
        List<Path> found = present();
        if (found.isEmpty()) {
            throw Failure.refused("There are no segments in " + folder + ". Run bench csv transform first.");
        }
        return found;
    }

    private List<Path> present() {
        return paths(Folders.files(List.of(folder.resolve("."))).stream()
                .map(file -> folder.relativize(file).normalize().toString()));
    }

    private List<String> listed() throws IOException {
        return Files.exists(list) ? Files.readAllLines(list) : List.of();
    }

    private List<Path> paths(Stream<String> names) {
        return names.map(NAME::matcher)
                .filter(Matcher::matches)
                .sorted(Comparator.<Matcher>comparingLong(name -> Long.parseLong(name.group(1)))
                        .thenComparingLong(name -> Long.parseLong(name.group(2))))
                .map(name -> folder.resolve(name.group()))
                .toList();
    }

    /** Replaces the segments of an earlier run. Others' segments of this type would pass for new ones, so they go too. */
    Writing rewrite(String extension, boolean overwrite, Progress progress) throws IOException {
        if (Files.exists(list)) {
            remove(overwrite);
        }
        List<Path> others = present().stream()
                .filter(segment -> segment.toString().endsWith("." + extension))
                .toList();
        if (overwrite) {
            for (Path segment : others) {
                Files.delete(segment);
            }
        } else if (!others.isEmpty()) {
            keepAside(others, progress);
        }
        Files.createDirectories(folder);
        return new Writing(extension);
    }

    /** Under names that a script's search for segments does not find. */
    private void keepAside(List<Path> segments, Progress progress) throws IOException {
        Path kept = KeptAside.nameFor(folder.resolveSibling("." + folder.getFileName()));
        for (Path segment : segments) {
            Path moved = kept.resolve(folder.relativize(segment) + ".kept");
            Files.createDirectories(moved.getParent());
            Files.move(segment, moved);
        }
        progress.note(
                "Moved " + Units.count(segments.size(), "segment") + " that others wrote or changed to " + kept + ".");
    }

    /** Gives out the names of new segments. */
    final class Writing implements AutoCloseable {
        private final String extension;
        private final OutputStream names = Files.newOutputStream(list);
        private long lastBatch;
        private long counter;

        private Writing(String extension) throws IOException {
            this.extension = extension;
            record(FIRST_LINE);
        }

        Path next(long batch) throws IOException {
            counter = batch == lastBatch ? counter + 1 : 1;
            lastBatch = batch;
            String name = batch + "/" + counter + "." + extension;
            Path segment = folder.resolve(name);
            if (counter == 1) {
                Files.createDirectories(segment.getParent());
            }
            if (segment.toFile().exists()) {
                throw Failure.refused(segment + " is in the way. Move it.");
            }
            record(name);
            return segment;
        }

        /** Deletes a segment that turned out to have no rows. */
        void withdraw(Path segment) throws IOException {
            Files.delete(segment);
            record(WITHDRAWN);
        }

        void complete() throws IOException {
            record(LAST_LINE);
        }

        private synchronized void record(String line) throws IOException {
            names.write((line + "\n").getBytes(UTF_8));
        }

        @Override
        public void close() throws IOException {
            names.close();
        }
    }
}
