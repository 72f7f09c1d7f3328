package etlbench.files;

import etlbench.failure.Failure;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.TimeUnit;

/**
 * A file that a command produces. It appears whole or not at all, and replaces only a file that bench wrote and that
 * nobody has changed since, which a note in the cache tells.
 */
public final class OutputFile {
    /** Fills the file. */
    public interface Content {
        void writeTo(OutputStream stream) throws IOException;
    }

    private final Path file;
    private final boolean stream;

    /** Refuses now, before any work, if the file is somebody else's. */
    public OutputFile(Path file, boolean overwrite) {
        this.file = file;
        this.stream = isStream(file);
        try {
            if (Files.isDirectory(file)) {
                throw Failure.refused(file + " is a folder. Name a file.");
            }
            if (!overwrite && !stream && isAnothers(file)) {
                throw Failure.refused(file + " exists, and is not as bench left it. Move it, or pass --overwrite.");
            }
        } catch (IOException e) {
            throw Failure.refused("Cannot write " + file + ": " + TextFiles.reason(e) + ".", e);
        }
    }

    /** Whether it is a pipe or a device, such as {@code /dev/stdout}, and so is written as the work goes. */
    public boolean isStream() {
        return stream;
    }

    public static boolean isStream(Path file) {
        return file.toString().matches("/dev/(std.*|fd/.*)") || (Files.exists(file) && !Files.isRegularFile(file));
    }

    public void write(Content content) {
        try {
            if (stream) {
                try (OutputStream open = Files.newOutputStream(file, StandardOpenOption.APPEND)) {
                    content.writeTo(open);
                }
            } else {
                Folders.replace(file, content);
                remember();
            }
        } catch (IOException e) {
            throw Failure.failed("Cannot write " + file + ": " + TextFiles.reason(e) + ".", e);
        }
    }

    /** Whether a plain file holds something that bench did not leave there. */
    public static boolean isAnothers(Path file) throws IOException {
        return Files.isRegularFile(file)
                && Files.size(file) > 0
                && !(Files.exists(note(file)) && Files.readString(note(file)).equals(state(file)));
    }

    private void remember() {
        try {
            Files.createDirectories(note(file).getParent());
            Files.writeString(note(file), state(file));
        } catch (IOException noCache) {
            // The next run asks for --overwrite.
        }
    }

    private static Path note(Path file) throws IOException {
        return Folders.cache()
                .resolve("written")
                .resolve(Integer.toHexString(file.toRealPath().toString().hashCode()));
    }

    private static String state(Path file) throws IOException {
        return "1 " + Files.size(file) + " " + Files.getLastModifiedTime(file).to(TimeUnit.NANOSECONDS) + " "
                + file.toRealPath();
    }
}
