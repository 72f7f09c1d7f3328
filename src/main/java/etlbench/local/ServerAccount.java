package etlbench.local;

import static java.util.Objects.requireNonNull;

import com.sun.security.auth.module.UnixSystem;
import etlbench.files.Folders;
import etlbench.postgres.Fingerprint;
import etlbench.postgres.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;

/** The system account that servers run as: the user's own or, since PostgreSQL refuses root, {@code nobody}. */
final class ServerAccount {
    private static final String STAND_IN = "nobody";
    private static final boolean ROOT = new UnixSystem().getUid() == 0;

    private ServerAccount() {}

    static List<String> command(String... words) {
        List<String> command = new ArrayList<>();
        if (ROOT && Programs.onPath("setpriv").isPresent()) {
            command.addAll(List.of("setpriv", "--reuid=" + STAND_IN, "--regid=65534", "--clear-groups"));
        } else if (ROOT) {
            command.addAll(List.of("sudo", "-n", "-u", STAND_IN));
        }
        command.addAll(List.of(words));
        return command;
    }

    /** Makes a file or folder the account's, and closes it to everyone else. */
    static Path own(Path path) throws IOException {
        Files.setPosixFilePermissions(
                path, PosixFilePermissions.fromString(Files.isDirectory(path) ? "rwx------" : "rw-------"));
        if (ROOT) {
            Files.setOwner(
                    path, path.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(STAND_IN));
        }
        return path;
    }

    /** Where servers are kept: in the user's cache, unless that is closed to the account, as root's home is. */
    static Path serversFolder() {
        Path cache = Folders.cache();
        return ROOT && !isReachable(cache)
                ? Path.of("/var/cache/bench", Fingerprint.of(cache.toString()))
                : cache.resolve("servers");
    }

    /** Creates a folder that the account can reach, whatever the umask. */
    static Path createReachable(Path folder) throws IOException {
        if (!Files.exists(folder)) {
            createReachable(requireNonNull(folder.getParent()));
            Files.setPosixFilePermissions(
                    Files.createDirectories(folder), PosixFilePermissions.fromString("rwxr-xr-x"));
        }
        return folder;
    }

    private static boolean isReachable(Path folder) {
        return !Files.exists(folder)
                ? isReachable(requireNonNull(folder.getParent()))
                : Programs.run(new ProcessBuilder(command("test", "-x", folder.toString())))
                                .exitCode()
                        == 0;
    }
}
