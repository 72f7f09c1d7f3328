package etlbench.files;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A folder that only this user can read, and that goes when it is closed. */
public record TemporaryFolder(Path path) implements AutoCloseable {
    private static final String PREFIX = "bench-temporary-";
    private static final Pattern NAME = Pattern.compile(PREFIX + "(\\d{1,9})-\\d+");

    /** Removes those of this user's processes that were killed. They may hold copies of tables. */
    public static void removeLeftovers() {
        for (File folder :
                requireNonNullElse(new File(System.getProperty("java.io.tmpdir")).listFiles(), new File[0])) {
            Matcher name = NAME.matcher(folder.getName());
            if (name.matches()
                    && ProcessHandle.of(Long.parseLong(name.group(1))).isEmpty()
                    && isOwn(folder.toPath())) {
                new TemporaryFolder(folder.toPath()).close();
            }
        }
    }

    private static boolean isOwn(Path folder) {
        try {
            return Files.getOwner(folder, LinkOption.NOFOLLOW_LINKS).getName().equals(System.getProperty("user.name"));
        } catch (IOException gone) {
            return false;
        }
    }

    public static TemporaryFolder create() {
        try {
            return new TemporaryFolder(
                    Files.createTempDirectory(PREFIX + ProcessHandle.current().pid() + "-"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Path resolve(String name) {
        return path.resolve(name);
    }

    @Override
    public void close() {
        try {
            Folders.delete(path);
        } catch (UncheckedIOException e) {
            // A container may have left files of another user. They are private, and the system clears them.
        }
    }
}
