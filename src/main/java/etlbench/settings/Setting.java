package etlbench.settings;

import etlbench.failure.Failure;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A value in a libconfig or YAML file, with where it stands.
 *
 * @param path such as {@code source.pre[2]}, counting from 1
 * @param text a scalar's value, and null for a group or a list
 * @param members those of a group or a list, by name or by number
 */
public record Setting(
        String file, int line, String path, @Nullable String text, Map<String, Setting> members) {
    static final int DEEPEST = 32;

    static String below(String path, String name) {
        return path.isEmpty() ? name : path + "." + name;
    }

    public Optional<Setting> find(String name) {
        return Optional.ofNullable(members.get(name));
    }

    public Setting require(String name) {
        return find(name).orElseThrow(() -> mistake("has no " + name));
    }

    /** A misspelt name must not quietly drop a step. */
    public void allowOnly(String... names) {
        members.forEach((name, member) -> {
            if (!List.of(names).contains(name)) {
                throw member.mistake("is not a setting. Use: " + String.join(", ", names));
            }
        });
    }

    public String scalar() {
        if (text == null) {
            throw mistake("must be one value, not a group or a list");
        }
        return text;
    }

    /** One value that is not empty. */
    public String filled() {
        if (scalar().isBlank()) {
            throw mistake("is empty");
        }
        return scalar();
    }

    /** A list's values. One value stands for a list of one. */
    public List<Setting> items() {
        return text == null ? List.copyOf(members.values()) : List.of(this);
    }

    public long count() {
        if (!scalar().matches("\\d{1,18}")) {
            throw mistake("must be a whole number from 0 up");
        }
        return Long.parseLong(scalar());
    }

    public Failure mistake(String problem) {
        return Failure.refused(this + " " + problem + ".");
    }

    @Override
    public String toString() {
        return path.isEmpty() ? file : file + " line " + line + ": " + path;
    }
}
