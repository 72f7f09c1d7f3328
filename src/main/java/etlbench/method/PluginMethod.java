package etlbench.method;

import etlbench.files.Home;
import etlbench.postgres.Programs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** A method that a folder with a {@code method.yaml} describes. */
record PluginMethod(PluginFolder folder, Manifest manifest) implements Method {
    @Override
    public Traits traits() {
        return manifest.traits();
    }

    @Override
    public Optional<String> obstacle(int sourceVersion) {
        return traits().requires().stream()
                .filter(program -> Programs.onPath(program).isEmpty())
                .map(program -> "needs " + program + ": " + folder.howToInstall(program))
                .reduce((first, second) -> first + "; " + second);
    }

    @Override
    public Optional<Build> pendingBuild(boolean again) {
        if (manifest.build().isEmpty()) {
            return Optional.empty();
        }
        Build build = new Build(inFolder(manifest.build()), folder.buildFolder(), folder.fingerprint());
        return again || !build.isDone() ? Optional.of(build) : Optional.empty();
    }

    @Override
    public Launch launch(Job job) {
        return Launch.of(inFolder(manifest.run()), job);
    }

    @Override
    public OptionalLong installedBytes(Set<Path> loaded) {
        return Footprint.of(List.of(folder.path(), folder.buildFolder()), loaded);
    }

    @Override
    public Optional<String> version(int sourceVersion) {
        if (manifest.version().isEmpty()) {
            return Optional.empty();
        }
        Programs.Output output = Programs.run(inFolder(manifest.version()), Duration.ofSeconds(30));
        return output.exitCode() == 0 ? output.text().lines().findFirst() : Optional.empty();
    }

    private ProcessBuilder inFolder(List<String> command) {
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(folder.path().toFile());
        builder.environment().put("BUILD_DIR", folder.buildFolder().toString());
        builder.environment().put("BENCH_JAR", Home.jar().toString());
        builder.environment()
                .put("BENCH_ENGINE_LIBRARIES", Home.engineLibraries().toString());
        return builder;
    }
}
