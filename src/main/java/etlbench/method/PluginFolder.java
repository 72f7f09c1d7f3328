package etlbench.method;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import etlbench.files.Folders;
import etlbench.postgres.Fingerprint;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;

/** The files of a plugin, and the places that belong to it. */
record PluginFolder(Path path) {
    /** Beside the plugins, for what several of them use. A change there builds them all again. */
    private static final String SHARED = "common";

    String name() {
        return path.getFileName().toString();
    }

    /** Outside the source tree. */
    Path buildFolder() {
        return Folders.cache().resolve("builds").resolve(name() + "-" + Fingerprint.of(path.toString()));
    }

    String fingerprint() {
        StringBuilder contents = new StringBuilder();
        try {
            for (Path file : Folders.files(List.of(path, path.resolveSibling(SHARED)))) {
                contents.append(path.relativize(file)).append(Fingerprint.of(Files.readString(file, ISO_8859_1)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Fingerprint.of(contents.toString());
    }

    String howToInstall(String program) {
        Properties hints = new Properties();
        try (Reader file = Files.newBufferedReader(path.resolveSibling(SHARED).resolve("programs.properties"))) {
            hints.load(file);
        } catch (IOException none) {
            // The general advice will do.
        }
        return hints.getProperty(program, "install it on the PATH");
    }
}
