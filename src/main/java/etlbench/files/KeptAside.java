package etlbench.files;

import etlbench.progress.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** Makes way for new output without losing what another program left in its place. */
public final class KeptAside {
    private KeptAside() {}

    /** The first of {@code NAME.kept-1}, {@code NAME.kept-2} and so on that is free. */
    public static Path nameFor(Path path) {
        for (int number = 1; ; number++) {
            Path kept = path.resolveSibling(path.getFileName() + ".kept-" + number);
            if (!Files.exists(kept, LinkOption.NOFOLLOW_LINKS)) {
                return kept;
            }
        }
    }

    /** Renames a file, and says so. */
    public static void move(Path file, Progress progress) throws IOException {
        progress.note(file + " is not as bench left it, so it is kept as " + Files.move(file, nameFor(file)) + ".");
    }
}
