package etlbench.local;

import etlbench.failure.Failure;
import etlbench.files.Folders;
import etlbench.postgres.Endpoints;
import etlbench.postgres.Side;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;

/** The {@code .env} of the lasting pair. A file is ours only while it holds exactly what we wrote. */
public final class SettingsFile {
    private SettingsFile() {}

    /** The copy that stays beside the servers. */
    public static Path spare() {
        return LocalPair.Kind.LASTING.folder().resolve("settings.env");
    }

    /** Writes the pair's settings to the file, unless it is the user's own. Says whether the file now holds them. */
    public static boolean write(Path file, Endpoints pair) {
        StringBuilder text = new StringBuilder("# The local pair of bench setup-local.\n");
        BiConsumer<String, String> line =
                (name, value) -> text.append(name).append('=').append(value).append('\n');
        Side.SOURCE.fields(pair.source()).forEach(line);
        Side.TARGET.fields(pair.target()).forEach(line);
        try {
            for (Path copy : List.of(spare(), file)) {
                if (!Files.exists(copy, LinkOption.NOFOLLOW_LINKS)) {
                    Folders.createSecret(copy, text.toString());
                }
            }
            return isOurs(file);
        } catch (IOException e) {
            throw Failure.failed("Cannot write " + file + ". The servers run; use --env " + spare(), e);
        }
    }

    /** Deletes the file if it is ours, and says whether it was. */
    public static boolean remove(Path file) {
        try {
            return isOurs(file) && Files.deleteIfExists(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean isOurs(Path file) throws IOException {
        return Files.isRegularFile(file) && Files.exists(spare()) && Files.mismatch(file, spare()) == -1;
    }
}
