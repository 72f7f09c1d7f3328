package etlbench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import etlbench.files.Folders;
import etlbench.postgres.Endpoints;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Keeps and shows what methods printed. */
final class Logs {
    private static final int KEPT_BYTES = 1 << 20;
    private static final int SHOWN_LINES = 10;
    private static final int SHOWN_CHARACTERS = 300;

    private Logs() {}

    /** Copies the end of a log, without the passwords that the method was given. */
    static void keep(Path log, Path kept, Endpoints endpoints) {
        Folders.replace(kept, endpoints.redact(end(log)));
    }

    /** Where a log is, and its last lines. */
    static String summary(Path log) {
        List<String> lines = end(log).lines().filter(line -> !line.isBlank()).toList();
        return "Its log is " + log
                + lines.subList(Math.max(0, lines.size() - SHOWN_LINES), lines.size()).stream()
                        .map(line -> "\n    " + line.substring(0, Math.min(line.length(), SHOWN_CHARACTERS)))
                        .collect(joining());
    }

    private static String end(Path log) {
        try (InputStream text = Files.newInputStream(log)) {
            long skipped = Math.max(0, Files.size(log) - KEPT_BYTES);
            text.skipNBytes(skipped);
            String end = new String(text.readAllBytes(), UTF_8);
            // The cut may have gone through a password.
            return skipped == 0 ? end : end.substring(end.indexOf('\n') + 1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
