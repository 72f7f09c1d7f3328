package etlbench.local;

import static java.util.Objects.requireNonNull;

import etlbench.failure.Failure;
import etlbench.files.Folders;
import etlbench.postgres.Programs;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.tukaani.xz.XZInputStream;

/** A folder with PostgreSQL's server programs. */
public record Installation(Path bin, int version) {
    private static final int OLDEST_VERSION = 12;

    /** The major version of the zonky binaries in pom.xml. */
    public static final int BUNDLED_VERSION = 18;

    /** Those on this machine that the servers' account can run, the preferred one first. */
    public static List<Installation> installed() {
        List<Installation> found = new ArrayList<>();
        for (Path initdb : Programs.installed("initdb")) {
            Path bin = requireNonNull(initdb.getParent());
            int version = Programs.majorVersion(
                    ServerAccount.command(bin.resolve("postgres").toString(), "--version"));
            if (version >= OLDEST_VERSION && Files.isExecutable(bin.resolve("pg_ctl"))) {
                found.add(new Installation(bin, version));
            }
        }
        return found;
    }

    /** An installed one if there is any, else the bundled one. */
    public static Installation preferred() {
        return installed().stream().findFirst().orElseGet(Installation::bundled);
    }

    /** One that can open the data of this major version. */
    static Optional<Installation> ofVersion(int version) {
        return installed().stream()
                .filter(installation -> installation.version() == version)
                .findFirst()
                .or(() -> version == BUNDLED_VERSION ? Optional.of(bundled()) : Optional.empty());
    }

    /** zonky's binaries, unpacked from the class path on first use. */
    public static Installation bundled() {
        return unpacked(BUNDLED_VERSION, Installation.class.getClassLoader());
    }

    /** The zonky binaries that a class loader has. */
    public static Installation unpacked(int version, ClassLoader binaries) {
        Path home = ServerAccount.serversFolder().resolve("postgresql-" + version);
        if (!Files.exists(home)) {
            Path draft = home.resolveSibling(
                    home.getFileName() + "." + ProcessHandle.current().pid());
            try {
                unpack(binaries, draft);
                Files.move(draft, home, StandardCopyOption.ATOMIC_MOVE);
            } catch (IOException e) {
                Folders.delete(draft);
                // Another process may have unpacked them meanwhile.
                if (!Files.exists(home)) {
                    throw Failure.refused("Cannot unpack PostgreSQL into " + home + ": " + e.getMessage(), e);
                }
            }
        }
        return new Installation(home.resolve("bin"), version);
    }

    private static void unpack(ClassLoader binaries, Path home) throws IOException {
        String system = System.getProperty("os.name").startsWith("Mac") ? "darwin" : "linux";
        String processor =
                System.getProperty("os.arch").replace("amd64", "x86_64").replace("aarch64", "arm_64");
        InputStream packed = binaries.getResourceAsStream("postgres-" + system + "-" + processor + ".txz");
        if (packed == null) {
            throw Failure.refused(
                    "No PostgreSQL server is bundled for this machine. Install one, or pass --source and --target.");
        }
        try (TarArchiveInputStream archive =
                new TarArchiveInputStream(new XZInputStream(new BufferedInputStream(packed)))) {
            for (TarArchiveEntry entry = archive.getNextEntry(); entry != null; entry = archive.getNextEntry()) {
                Path file = entry.resolveIn(home);
                ServerAccount.createReachable(entry.isDirectory() ? file : requireNonNull(file.getParent()));
                if (entry.isSymbolicLink()) {
                    Files.createSymbolicLink(file, Path.of(entry.getLinkName()));
                } else if (entry.isLink()) {
                    Files.createLink(file, home.resolve(entry.getLinkName()));
                } else if (!entry.isDirectory()) {
                    Files.copy(archive, file);
                    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
                }
            }
        }
    }
}
