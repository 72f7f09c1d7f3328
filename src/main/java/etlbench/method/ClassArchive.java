package etlbench.method;

import etlbench.postgres.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/** An archive of the classes that a run loads, already parsed and verified. Without one a JVM is only slower to start. */
public record ClassArchive(Path file) {
    /** The list that a JVM fills when it is started with {@code -XX:DumpLoadedClassList}. */
    public Path classList() {
        return file.resolveSibling(file.getFileName() + ".txt");
    }

    /** Builds the archive from the list, for JVMs that start with this class path. */
    public void create(String classPath) {
        Path draft = file.resolveSibling(
                file.getFileName() + "." + ProcessHandle.current().pid());
        List<String> command = JvmMethod.java(
                "engine",
                classPath,
                List.of("-Xshare:dump", "-XX:SharedClassListFile=" + classList(), "-XX:SharedArchiveFile=" + draft));
        try {
            if (Programs.run(new ProcessBuilder(command)).exitCode() == 0) {
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            }
            Files.deleteIfExists(draft);
        } catch (IOException e) {
            // The next run tries again.
        }
    }
}
