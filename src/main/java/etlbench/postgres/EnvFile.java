package etlbench.postgres;

import etlbench.failure.Failure;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a {@code .env} file by the rules that Docker Compose and shells share, since they read the same file. */
public final class EnvFile {
    private static final int SIZE_LIMIT = 1 << 20;
    private static final Pattern ASSIGNMENT =
            Pattern.compile("(?:export\\s+)?([A-Za-z_][\\w.]*)\\s*=(.*)", Pattern.DOTALL);
    private static final Pattern QUOTED =
            Pattern.compile("(?:'([^']*+)'|\"((?:[^\"\\\\]++|\\\\.)*+)\")\\s*(?:#.*)?", Pattern.DOTALL);
    private static final Pattern OURS =
            Pattern.compile("(?i)\\b(ORIGIN|TARGET)_(ADDRESS|PORT|DB|USER|PASS)\\b|\\b(SOURCE|TARGET)DB\\b");

    private EnvFile() {}

    public static Map<String, String> read(Path file) {
        try {
            if (Files.size(file) > SIZE_LIMIT) {
                throw Failure.refused(file + " is larger than 1 MiB, so it is no file of settings.");
            }
            return parse(Files.readString(file), file.toString());
        } catch (CharacterCodingException e) {
            throw Failure.refused(file + " is not UTF-8 text. Save it as UTF-8.", e);
        } catch (IOException e) {
            throw Failure.refused("Cannot read the settings file " + file + ". Check its path and permissions.", e);
        }
    }

    static Map<String, String> parse(String text, String origin) {
        Map<String, String> variables = new HashMap<>();
        int number = 0;
        for (String written : text.replace("\uFEFF", "").lines().toList()) {
            number++;
            String line = written.strip();
            Matcher assignment = ASSIGNMENT.matcher(line);
            Optional<String> value = assignment.matches() ? value(assignment.group(2)) : Optional.empty();
            if (value.isPresent()) {
                variables.put(assignment.group(1).toUpperCase(Locale.ROOT), value.get());
            } else if (!line.startsWith("#") && OURS.matcher(line).find()) {
                // Other programs keep their settings here too, in syntaxes that are no concern of ours.
                throw Failure.refused(origin + ", line " + number + ": expected NAME=value, with any quote closed.");
            }
        }
        return variables;
    }

    private static Optional<String> value(String written) {
        String value = written.strip();
        if (!value.startsWith("'") && !value.startsWith("\"")) {
            // A # starts a comment only after a space, so a password may hold one.
            return Optional.of(written.split("\\s#", 2)[0].strip());
        }
        Matcher quoted = QUOTED.matcher(value);
        if (!quoted.matches()) {
            return Optional.empty();
        }
        return Optional.of(
                quoted.group(1) != null ? quoted.group(1) : quoted.group(2).replaceAll("\\\\([\"\\\\$])", "$1"));
    }
}
