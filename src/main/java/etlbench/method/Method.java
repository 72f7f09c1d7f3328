package etlbench.method;

import etlbench.postgres.Endpoint;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A way to move tables, as the harness sees it: a command to start, and what must be true before that. */
public interface Method {
    /**
     * What a method says of itself.
     *
     * @param requires programs that must be on the PATH
     * @param conditions what else it needs, in words, such as a privileged role
     * @param inputs what it can read: {@link Job#TABLE}, or kinds of file
     * @param manyTables whether one process takes all the tables
     * @param builtIn whether it is part of bench, and so as trusted with passwords as bench is
     */
    record Traits(
            String name,
            String description,
            List<String> requires,
            List<String> conditions,
            List<String> inputs,
            boolean manyTables,
            boolean checkpoint,
            @Nullable Integer easiness,
            boolean builtIn) {
        /** Its programs and its conditions. */
        public List<String> needs() {
            return Stream.concat(requires.stream(), conditions.stream()).toList();
        }
    }

    /** Runs a command on a tiny table, away from the user's data, and says whether it succeeded. */
    interface Rehearsal {
        boolean run(ProcessBuilder command);
    }

    Traits traits();

    default String name() {
        return traits().name();
    }

    /** What it lacks to read a source of this major version (0 for any), and how to get that. */
    Optional<String> obstacle(int sourceVersion);

    /** What it lacks on this very source, and how to get that. */
    default Optional<String> obstacle(Endpoint source) {
        return Optional.empty();
    }

    /** The step that must succeed before it can run, unless that has been done. It is never timed. */
    default Optional<Build> pendingBuild(boolean again) {
        return Optional.empty();
    }

    /** The part of a build that needs a server. It is never timed. */
    default void prepare(String input, Rehearsal rehearsal) {}

    Launch launch(Job job);

    /** Its size on disk, given the programs and libraries that its processes were seen to load. */
    OptionalLong installedBytes(Set<Path> loaded);

    Optional<String> version(int sourceVersion);
}
