package etlbench.method;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import etlbench.files.Folders;
import etlbench.postgres.Fingerprint;
import etlbench.postgres.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A method that a folder with a {@code method.yaml} describes. */
record PluginMethod(Path folder, Manifest manifest) implements Method {
    /** Beside the plugins, for what several of them use. A change there builds them all again. */
    private static final String SHARED_FOLDER = "common";

    @Override
    public Traits traits() {
        return manifest.traits();
    }

    @Override
    public Optional<String> obstacle(int sourceVersion) {
        List<String> missing = traits().requires().stream()
                .filter(program -> Programs.onPath(program).isEmpty())
                .toList();
        return missing.isEmpty()
                ? Optional.empty()
                : Optional.of("needs " + String.join(" and ", missing) + "; install "
                        + (missing.size() == 1 ? "it" : "them") + " on the PATH");
    }

    @Override
    public Optional<Build> pendingBuild(boolean again) {
        if (manifest.build().isEmpty()) {
            return Optional.empty();
        }
        Build build = new Build(inFolder(manifest.build()), buildFolder(), fingerprint());
        return again || !build.isDone() ? Optional.of(build) : Optional.empty();
    }

    @Override
    public ProcessBuilder command() {
        return inFolder(manifest.run());
    }

    @Override
    public Optional<String> version(int sourceVersion) {
        if (manifest.version().isEmpty()) {
            return Optional.empty();
        }
        Programs.Output output = Programs.run(inFolder(manifest.version()));
        return output.exitCode() == 0 ? output.text().lines().findFirst() : Optional.empty();
    }

    private ProcessBuilder inFolder(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().put("BUILD_DIR", buildFolder().toString());
        return builder;
    }

    private Path buildFolder() {
        return Folders.cache().resolve("builds").resolve(name() + "-" + Fingerprint.of(folder.toString()));
    }

    private String fingerprint() {
        StringBuilder contents = new StringBuilder();
        try {
            for (Path file : Folders.files(List.of(folder, folder.resolveSibling(SHARED_FOLDER)))) {
                contents.append(folder.relativize(file)).append(Fingerprint.of(Files.readString(file, ISO_8859_1)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Fingerprint.of(contents.toString());
    }
}
