package etlbench.method;

import etlbench.postgres.Programs;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;

/** A method that is only a folder with a Dockerfile. Its image runs on the host's network, with the usual variables. */
record DockerMethod(PluginFolder folder) implements Method {
    static final String FILE_NAME = "Dockerfile";

    private static final String LABEL = "bench.fingerprint";

    @Override
    public Traits traits() {
        return new Traits(
                folder.name(),
                "the image " + image(),
                List.of("docker"),
                List.of(),
                List.of(Job.TABLE),
                false,
                false,
                null,
                false);
    }

    @Override
    public Optional<String> obstacle(int sourceVersion) {
        Optional<String> kernel = docker("info", "--format", "{{.KernelVersion}}");
        if (kernel.isEmpty()) {
            return Optional.of("needs docker: install it, and start its engine");
        }
        return kernel.get().equals(System.getProperty("os.version"))
                ? Optional.empty()
                : Optional.of(
                        "needs a Docker engine on this Linux machine, since processes in a virtual one cannot be measured");
    }

    @Override
    public Optional<Build> pendingBuild(boolean again) {
        String fingerprint = folder.fingerprint();
        ProcessBuilder command = new ProcessBuilder(
                "docker",
                "build",
                "--tag",
                image(),
                "--label",
                LABEL + "=" + fingerprint,
                folder.path().toString());
        boolean built = inspect("{{index .Config.Labels \"" + LABEL + "\"}}").equals(Optional.of(fingerprint));
        return again || !built ? Optional.of(new Build(command, folder.buildFolder(), fingerprint)) : Optional.empty();
    }

    @Override
    public Launch launch(Job job) {
        Map<String, String> variables = job.toVariables();
        Path work = job.workFolder();
        Path idFile = work.resolveSibling(UUID.randomUUID() + ".id");
        // The image's user may be anyone. The folder above keeps other users of this machine out.
        work.toFile().setWritable(true, false);
        ProcessBuilder command = new ProcessBuilder(
                "docker", "run", "--network=host", "--cidfile=" + idFile, "--volume=" + work + ":" + work);
        // Named without their values, which keeps the passwords off the command line.
        variables.keySet().forEach(name -> command.command().add("--env=" + name));
        command.command().add(image());
        command.environment().putAll(variables);
        return new Launch(command, Optional.of(idFile));
    }

    @Override
    public OptionalLong installedBytes(Set<Path> loaded) {
        return inspect("{{.Size}}").stream().mapToLong(Long::parseLong).findFirst();
    }

    @Override
    public Optional<String> version(int sourceVersion) {
        return inspect("{{.Id}}");
    }

    private String image() {
        return "etl-" + folder.name().toLowerCase(Locale.ROOT);
    }

    private Optional<String> inspect(String format) {
        return docker("image", "inspect", "--format", format, image());
    }

    /** The last line that Docker prints, which follows any warnings. */
    private static Optional<String> docker(String... arguments) {
        ProcessBuilder command = new ProcessBuilder("docker");
        command.command().addAll(List.of(arguments));
        Programs.Output output = Programs.run(command);
        return output.text()
                .lines()
                .filter(line -> output.exitCode() == 0 && !line.startsWith("WARNING"))
                .reduce((first, second) -> second);
    }
}
