package etlbench.files;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Where bench itself lies, which may be read-only. A checkout's {@code target/} and an unpacked archive's {@code lib/}
 * have the same contents, and {@code methods/}, {@code data/} and {@code mvnw} stand beside either.
 */
public final class Home {
    private Home() {}

    public static Path jar() {
        return Path.of(URI.create(
                Home.class.getProtectionDomain().getCodeSource().getLocation().toString()));
    }

    /** The folder with pgjdbc and picocli, which are all that {@code bench copy} needs besides {@link #jar}. */
    public static Path engineLibraries() {
        return jar().resolveSibling("jars/engine");
    }

    /** The jars that the commands for files need besides {@link #jar}. */
    public static List<Path> fileLibraries() {
        return Folders.files(List.of(engineLibraries(), jar().resolveSibling("jars/files")));
    }

    /** The JVM's options for a family of commands, as a file for {@code java @FILE}. */
    public static Path jvmOptions(String family) {
        return jar().resolveSibling("jvm/" + family + ".options");
    }

    public static Path methods() {
        return root().resolve("methods");
    }

    public static Path data() {
        return root().resolve("data");
    }

    public static Path launcher() {
        Path installed = root().resolve("bin/bench");
        return Files.exists(installed) ? installed : root().resolve("bench");
    }

    private static Path root() {
        return requireNonNull(jar().getParent()).resolve("..").normalize();
    }
}
