package etlbench.method;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import etlbench.files.Folders;
import etlbench.postgres.Fingerprint;
import etlbench.postgres.Programs;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Starts a {@link JavaMethod} in a JVM of its own, with the engine's options and class path.
 *
 * @param jars the plugin's jars; none for a built-in method
 */
record JvmMethod(JavaMethod provider, List<Path> jars) implements Method {
    private static final String WORKER = "etlbench.method.builtin.Worker";

    @Override
    public Traits traits() {
        OptionalInt easiness = provider.easiness();
        return new Traits(
                provider.name(),
                provider.description(),
                provider.requires(),
                "table",
                true,
                provider.checkpoint(),
                easiness.isPresent() ? easiness.getAsInt() : null,
                jars.isEmpty());
    }

    @Override
    public Optional<String> obstacle(int sourceVersion) {
        return provider.obstacle(sourceVersion);
    }

    @Override
    public Optional<String> version(int sourceVersion) {
        return provider.toolVersion(sourceVersion);
    }

    /** Archives the classes that a run loads, already parsed and verified. Without it a run is only slower to start. */
    @Override
    public void prepare(Rehearsal rehearsal) {
        Path archive = archive();
        if (Files.exists(archive)) {
            return;
        }
        Path folder = requireNonNull(archive.getParent());
        Folders.delete(folder);
        Path classes = folder.resolve("classes.txt");
        Path draft = folder.resolve("draft.jsa");
        Folders.replace(classes, "");
        if (rehearsal.run(java("-XX:DumpLoadedClassList=" + classes))
                && Programs.run(java(
                                        "-Xshare:dump",
                                        "-XX:SharedClassListFile=" + classes,
                                        "-XX:SharedArchiveFile=" + draft))
                                .exitCode()
                        == 0) {
            try {
                Files.move(draft, archive);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    @Override
    public ProcessBuilder command() {
        return Files.exists(archive()) ? java("-XX:SharedArchiveFile=" + archive()) : java();
    }

    private ProcessBuilder java(String... options) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.add("@" + ownJar().resolveSibling("classes/jvm/engine.options"));
        command.addAll(provider.jvmOptions());
        command.addAll(List.of(options));
        command.add("-Duser.home=" + System.getProperty("user.home"));
        command.addAll(List.of("-cp", classPath().stream().map(Path::toString).collect(joining(File.pathSeparator))));
        command.addAll(List.of(WORKER, provider.getClass().getName()));
        return new ProcessBuilder(command);
    }

    private List<Path> classPath() {
        List<Path> classPath = new ArrayList<>(List.of(ownJar(), ownJar().resolveSibling("lib/engine/postgresql.jar")));
        classPath.addAll(jars);
        return classPath;
    }

    /** An archive fits one JVM and one state of the jars. */
    private Path archive() {
        String state = System.getProperty("java.home")
                + Runtime.version()
                + classPath().stream().map(jar -> jar.toFile().lastModified()).toList();
        String place = Fingerprint.of(name() + classPath());
        return Folders.cache().resolve("classes").resolve(place).resolve(Fingerprint.of(state) + ".jsa");
    }

    private static Path ownJar() {
        return Path.of(URI.create(JvmMethod.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString()));
    }
}
