package etlbench.method;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import etlbench.files.Folders;
import etlbench.files.Home;
import etlbench.postgres.Endpoint;
import etlbench.postgres.Fingerprint;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Starts a {@link JavaMethod} in a JVM of its own, with the options and class path of bench copy or, if it reads files, of bench load.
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
                provider.conditions(),
                provider.inputs(),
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
    public Optional<String> obstacle(Endpoint source) {
        return provider.obstacle(source);
    }

    @Override
    public Optional<String> version(int sourceVersion) {
        return provider.toolVersion(sourceVersion);
    }

    @Override
    public void prepare(String input, Rehearsal rehearsal) {
        ClassArchive archive = new ClassArchive(archive(input));
        if (!Files.exists(archive.file())) {
            Folders.delete(requireNonNull(archive.file().getParent()));
            Folders.replace(archive.classList(), "");
            ProcessBuilder command = worker("-XX:DumpLoadedClassList=" + archive.classList());
            command.command().add("rehearsal");
            if (rehearsal.run(command)) {
                archive.create(joinedClassPath());
            }
        }
    }

    @Override
    public Launch launch(Job job) {
        Path archive = archive(job.input());
        return Launch.of(Files.exists(archive) ? worker("-XX:SharedArchiveFile=" + archive) : worker(), job);
    }

    @Override
    public OptionalLong installedBytes(Set<Path> loaded) {
        return Footprint.of(
                Stream.concat(
                                classPath().stream(),
                                provider.inputs().stream()
                                        .map(this::archive)
                                        .filter(Files::exists)
                                        .limit(1))
                        .toList(),
                loaded);
    }

    private ProcessBuilder worker(String... archiveOptions) {
        List<String> options = new ArrayList<>(provider.jvmOptions());
        options.addAll(List.of(archiveOptions));
        // The engine's options suit only a method that forwards bytes.
        String family = readsFiles() ? "load" : provider.jvmOptions().isEmpty() ? "engine" : "files";
        List<String> command = java(family, joinedClassPath(), options);
        command.addAll(List.of(WORKER, provider.getClass().getName()));
        return new ProcessBuilder(command);
    }

    /** The start of a command for this same JVM, with a family's options and then these. */
    static List<String> java(String family, String classPath, List<String> options) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("@" + Home.jvmOptions("common"), "@" + Home.jvmOptions(family)));
        command.addAll(options);
        command.addAll(List.of("-Duser.home=" + System.getProperty("user.home"), "-cp", classPath));
        return command;
    }

    private boolean readsFiles() {
        return !provider.inputs().contains(Job.TABLE);
    }

    private String joinedClassPath() {
        return classPath().stream().map(Path::toString).collect(joining(File.pathSeparator));
    }

    private List<Path> classPath() {
        List<Path> classPath = new ArrayList<>(List.of(Home.jar()));
        classPath.addAll(
                readsFiles()
                        ? Home.fileLibraries()
                        : List.of(Home.engineLibraries().resolve("postgresql.jar")));
        classPath.addAll(jars);
        return classPath;
    }

    /** An archive fits one JVM and one state of the jars. Each kind of input loads other classes. */
    private Path archive(String input) {
        String state = System.getProperty("java.home")
                + Runtime.version()
                + classPath().stream().map(jar -> jar.toFile().lastModified()).toList();
        String place = Fingerprint.of(name() + input + classPath());
        return Folders.cache().resolve("classes").resolve(place).resolve(Fingerprint.of(state) + ".jsa");
    }
}
