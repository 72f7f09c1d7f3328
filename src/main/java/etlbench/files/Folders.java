package etlbench.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The places where bench keeps things, and the few operations on files that Java lacks. */
public final class Folders {
    private Folders() {}

    /** The user's cache: builds, class archives and local servers. */
    public static Path cache() {
        String configured = requireNonNullElse(System.getenv("XDG_CACHE_HOME"), "");
        Path base = configured.isEmpty() ? Path.of(System.getProperty("user.home"), ".cache") : Path.of(configured);
        return base.resolve("bench").toAbsolutePath();
    }

    /** The files at or under these paths, in order. A path that is absent has none. */
    public static List<Path> files(Collection<Path> paths) {
        Set<Path> files = new TreeSet<>();
        for (Path path : paths) {
            try (Stream<Path> tree = Files.exists(path) ? Files.walk(path) : Stream.of()) {
                tree.filter(Files::isRegularFile).forEach(files::add);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return List.copyOf(files);
    }

    /** Removes a folder and all within it, without following links. One that is absent is fine. */
    public static void delete(Path folder) {
        if (!Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        try (Stream<Path> tree = Files.walk(folder)) {
            for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
                // Some tools leave read-only folders.
                if (!path.equals(folder)) {
                    requireNonNull(path.getParent()).toFile().setWritable(true);
                }
                Files.deleteIfExists(path);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes a new file that no other user can read, not even for a moment. */
    public static void createSecret(Path file, String text) throws IOException {
        Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        Files.writeString(file, text);
    }

    /** Writes a file so that a reader, or a kill, finds the old text or the new and never a part. */
    public static void replace(Path file, String text) {
        try {
            replace(file, stream -> stream.write(text.getBytes(UTF_8)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void replace(Path file, OutputFile.Content content) throws IOException {
        Path real = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
        Files.createDirectories(real.getParent());
        Path draft = real.resolveSibling(
                "." + real.getFileName() + "." + ProcessHandle.current().pid());
        try {
            try (OutputStream stream = Files.newOutputStream(draft)) {
                if (Files.exists(real)) {
                    Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(real));
                    // Only root can give a file away, and only root would otherwise take one from its owner unawares.
                    if (System.getProperty("user.name").equals("root")) {
                        Files.setOwner(draft, Files.getOwner(real));
                    }
                }
                content.writeTo(stream);
            }
            Files.move(draft, real, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
