package etlbench.load.input;

import etlbench.failure.Failure;
import etlbench.files.TemporaryFolder;
import etlbench.load.s3.Bucket;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files that a user's arguments stand for, each once, in the order given and then by name. */
public final class Inputs implements AutoCloseable {
    private static final Pattern S3 = Pattern.compile("(?is)s3://([^/]+)/?(.*)");
    private static final Pattern GLOB = Pattern.compile("[*?\\[{]");
    /** Hidden files, and what Spark and Hadoop leave beside their data. */
    private static final Pattern NOT_DATA =
            Pattern.compile("(?s)\\..*|_SUCCESS|_(common_)?metadata|_temporary|_(started|committed)_.*|__MACOSX");

    private final Map<String, Input> byAddress = new LinkedHashMap<>();
    private final Map<String, Bucket> buckets = new HashMap<>();
    private @Nullable TemporaryFolder streams;

    public void add(String argument) {
        Matcher remote = S3.matcher(argument);
        try {
            List<Input> found = remote.matches()
                    ? objects(buckets.computeIfAbsent(remote.group(1), Bucket::new), remote.group(2))
                    : files(argument);
            if (found.isEmpty()) {
                throw Failure.refused("There are no files at " + argument + ".");
            }
            found.forEach(
                    input -> byAddress.putIfAbsent(input.address().isEmpty() ? argument : input.address(), input));
        } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
            throw Part.unreadable(argument, e);
        }
    }

    /** Leaves out a file that the load itself writes. */
    public void remove(Path file) {
        byAddress.remove(file.toAbsolutePath().normalize().toString());
    }

    public List<Input> all() {
        return List.copyOf(byAddress.values());
    }

    /** Whether no step of a relative path is hidden. */
    static boolean isData(String path) {
        return Stream.of(path.split("/")).noneMatch(NOT_DATA.asMatchPredicate());
    }

    private List<Input> files(String argument) throws IOException {
        Path path = Path.of(argument);
        if (argument.equals("-")) {
            // Unlike System.in, a channel lets Ctrl-C end the wait for it.
            return List.of(spooled(
                    "standard input", Channels.newInputStream(new FileInputStream(FileDescriptor.in).getChannel())));
        } else if (Files.isRegularFile(path)) {
            return List.of(local(path));
        } else if (Files.isDirectory(path)) {
            return under(path, Integer.MAX_VALUE, file -> true);
        }
        Matcher glob = GLOB.matcher(argument);
        if (Files.exists(path) || !glob.find()) {
            try (InputStream pipe = Files.newInputStream(path)) {
                return List.of(spooled(argument, pipe));
            }
        }
        Path folder = Path.of(argument.substring(0, argument.lastIndexOf('/', glob.start()) + 1));
        int depth = argument.contains("**") ? Integer.MAX_VALUE : path.getNameCount();
        return under(folder, depth, matcher(path.toString()));
    }

    private static Predicate<Path> matcher(String glob) {
        // As in a shell, two stars and a slash may stand for no folder at all.
        return FileSystems.getDefault().getPathMatcher("glob:" + glob.replace("**/", "{**/,}"))::matches;
    }

    private static List<Input> under(Path folder, int depth, Predicate<Path> wanted) throws IOException {
        try (Stream<Path> tree = Files.walk(folder, depth, FileVisitOption.FOLLOW_LINKS)) {
            return tree.filter(file -> Files.isRegularFile(file)
                            && isData(folder.relativize(file).toString()))
                    .filter(wanted)
                    .sorted()
                    .map(Inputs::local)
                    .toList();
        }
    }

    private static Input local(Path file) {
        return new Input.Local(
                file.toString(), file, file.toAbsolutePath().normalize().toString());
    }

    /** A stream can be read only once, and a load reads twice: to know the content, and to load it. */
    private Input spooled(String name, InputStream stream) throws IOException {
        if (streams == null) {
            TemporaryFolder.removeLeftovers();
            streams = TemporaryFolder.create();
        }
        Path copy = Files.createTempFile(streams.path(), "stream", "");
        try (OutputStream out = Files.newOutputStream(copy)) {
            stream.transferTo(out);
        }
        return new Input.Local(name, copy, "");
    }

    /** The object with this key; or those that match it as a glob; or those in it as a folder; or those that start so. */
    private static List<Input> objects(Bucket bucket, String key) {
        Matcher glob = GLOB.matcher(key);
        boolean globbed = glob.find();
        String prefix = globbed ? key.substring(0, glob.start()) : key;
        List<Bucket.Entry> listed = listing(bucket, prefix, key).stream()
                .filter(entry -> !entry.key().endsWith("/"))
                .toList();
        List<Bucket.Entry> found =
                listed.stream().filter(entry -> entry.key().equals(key)).toList();
        if (found.isEmpty()) {
            Predicate<String> wanted = globbed
                    ? matcherOfKeys(key)
                    : listed.stream().anyMatch(entry -> entry.key().startsWith(key + "/"))
                            ? name -> name.startsWith(key + "/")
                            : name -> true;
            found = listed.stream()
                    .filter(entry ->
                            wanted.test(entry.key()) && isData(entry.key().substring(prefix.lastIndexOf('/') + 1)))
                    .toList();
        }
        return found.stream()
                .<Input>map(entry -> new Input.Remote(bucket, entry))
                .toList();
    }

    /** Someone who may read an object need not be allowed to list its bucket. */
    private static List<Bucket.Entry> listing(Bucket bucket, String prefix, String key) {
        try {
            return bucket.list(prefix);
        } catch (Failure refusal) {
            return (key.isEmpty() ? Optional.<Bucket.Entry>empty() : bucket.find(key))
                    .map(List::of)
                    .orElseThrow(() -> refusal);
        }
    }

    /** A glob for the keys of objects and of frames, which are paths too. */
    static Predicate<String> matcherOfKeys(String glob) {
        Predicate<Path> matcher = matcher(glob);
        return key -> matcher.test(Path.of(key));
    }

    @Override
    public void close() {
        buckets.values().forEach(Bucket::close);
        if (streams != null) {
            streams.close();
        }
    }
}
