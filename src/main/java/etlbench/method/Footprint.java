package etlbench.method;

import static java.util.stream.Collectors.toSet;

import etlbench.files.Folders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What a method needs on disk: its own files, every program and library that its processes loaded, and the class library
 * of a JVM or a Python among those. Each file counts once.
 */
final class Footprint {
    // Other people's packages, and what a runtime ships for its own development.
    private static final Pattern NO_PART_OF_A_RUNTIME =
            Pattern.compile("site-packages|dist-packages|test|config-.*|src\\.zip");
    private static final Pattern PYTHON = Pattern.compile("python3\\.\\d+");

    private Footprint() {}

    /** Absent where the system does not say what was loaded. */
    static OptionalLong of(List<Path> own, Set<Path> loaded) {
        if (loaded.isEmpty()) {
            return OptionalLong.empty();
        }
        Set<Path> files = new HashSet<>(Folders.files(own));
        files.addAll(loaded);
        for (Path library :
                loaded.stream().flatMap(file -> classLibrary(file).stream()).collect(toSet())) {
            Folders.files(List.of(library)).stream()
                    .filter(file -> !NO_PART_OF_A_RUNTIME
                            .matcher(library.relativize(file).getName(0).toString())
                            .matches())
                    .forEach(files::add);
        }
        return OptionalLong.of(files.stream()
                .flatMap(file -> real(file).stream())
                .distinct()
                .mapToLong(file -> file.toFile().length())
                .sum());
    }

    private static Optional<Path> classLibrary(Path loaded) {
        String name = loaded.getFileName().toString();
        if (name.equals("libjvm.so")) {
            return real(loaded.resolveSibling(".."));
        }
        return PYTHON.matcher(name).matches() ? real(loaded.resolveSibling("../lib/" + name)) : Optional.empty();
    }

    private static Optional<Path> real(Path path) {
        try {
            return Optional.of(path.toRealPath());
        } catch (IOException gone) {
            return Optional.empty();
        }
    }
}
