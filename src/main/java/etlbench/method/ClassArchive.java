package etlbench.method;

import etlbench.files.TemporaryFolder;
import etlbench.postgres.Programs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;

/** An archive of the classes that a run loads, already parsed and verified. Without one a JVM is only slower to start. */
public record ClassArchive(Path file) {
    /** The list that a JVM fills when it is started with {@code -XX:DumpLoadedClassList}. */
    Path classList() {
        return beside("txt");
    }

    /**
     * Archives what this JVM has loaded, which the launcher had it list. That takes a second, so a process of its own
     * does it while the user goes on.
     */
    public void createFromThisRun() {
        String classPath = System.getProperty("java.class.path");
        try {
            // From now on, the launcher leaves the work to us.
            Files.move(beside(ProcessHandle.current().pid() + ".txt"), classList(), StandardCopyOption.ATOMIC_MOVE);
            if ("wait".equals(System.getenv("BENCH_CLASS_ARCHIVE"))) {
                create(classPath);
                return;
            }
            List<String> command = JvmMethod.java(
                    "engine", classPath, List.of("-Djava.io.tmpdir=" + System.getProperty("java.io.tmpdir")));
            command.addAll(List.of(ClassArchive.class.getName(), file.toString()));
            new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            // A later run tries again.
        }
    }

    public static void main(String[] arguments) {
        new ClassArchive(Path.of(arguments[0])).create(System.getProperty("java.class.path"));
    }

    /** Builds the archive from the list, for JVMs that start with this class path. */
    void create(String classPath) {
        Path draft = beside(ProcessHandle.current().pid() + ".draft");
        try {
            boolean plain = classPath.matches("[\\w/.:-]+");
            if (plain ? dump(classPath, draft) : dumpThroughLinks(classPath.split(File.pathSeparator), draft)) {
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
                Files.delete(classList());
            }
            Files.deleteIfExists(draft);
        } catch (IOException e) {
            // A later run tries again.
        }
    }

    /**
     * JDK 17 archives no class from a jar whose real path has a space, or anything else that a URL escapes. But it uses
     * an archive if the paths in it lead to the same files as the class path, with the times and sizes that they had.
     * So the archive names links, which lead to copies while it is made, and to the jars from then on.
     */
    private boolean dumpThroughLinks(String[] jars, Path draft) throws IOException {
        List<String> links = new ArrayList<>();
        try (TemporaryFolder copies = TemporaryFolder.create()) {
            for (int index = 0; index < jars.length; index++) {
                Path copy = Files.copy(Path.of(jars[index]), copies.resolve(index + ".jar"));
                Files.setLastModifiedTime(copy, Files.getLastModifiedTime(Path.of(jars[index])));
                links.add(link(index, copy).toString());
            }
            return dump(String.join(File.pathSeparator, links), draft);
        } finally {
            for (int index = 0; index < jars.length; index++) {
                link(index, Path.of(jars[index]));
            }
        }
    }

    private Path link(int index, Path target) throws IOException {
        Path link = beside(index + ".jar");
        Files.deleteIfExists(link);
        return Files.createSymbolicLink(link, target.toAbsolutePath());
    }

    private boolean dump(String classPath, Path draft) {
        List<String> command = JvmMethod.java(
                "engine",
                classPath,
                List.of("-Xshare:dump", "-XX:SharedClassListFile=" + classList(), "-XX:SharedArchiveFile=" + draft));
        return Programs.run(new ProcessBuilder(command)).exitCode() == 0;
    }

    private Path beside(String suffix) {
        return file.resolveSibling(file.getFileName() + "." + suffix);
    }
}
