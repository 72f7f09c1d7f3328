package etlbench.method;

import etlbench.postgres.Endpoint;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A method written in Java, found through {@link ServiceLoader}: built in, or in a jar under {@code methods/}. Like
 * every other method, it runs in a process of its own.
 */
public interface JavaMethod {
    String name();

    String description();

    /** Copies every table of the job. Returning means done; an exception is a failed trial. */
    void run(Job job) throws Exception;

    /** What it reads: {@link Job#TABLE}, or some of {@link Job#FILES}. It then has the settings and libraries of bench load. */
    default List<String> inputs() {
        return List.of(Job.TABLE);
    }

    /** Whether it claims to continue after a kill. */
    default boolean checkpoint() {
        return false;
    }

    /** From 1 (hard) to 5 (easy); an opinion. */
    default OptionalInt easiness() {
        return OptionalInt.empty();
    }

    /** The programs that it runs, for the user's information. */
    default List<String> requires() {
        return List.of();
    }

    /** What it needs besides programs, such as "a superuser on the source". A recommendation shows these. */
    default List<String> conditions() {
        return List.of();
    }

    /** With none, the JVM is tuned to forward bytes. With some, they override the settings of bench load, which compile as usual. */
    default List<String> jvmOptions() {
        return List.of();
    }

    /** What keeps it from reading a source of this major version, and how to mend that. 0 stands for any version. */
    default Optional<String> obstacle(int sourceVersion) {
        return Optional.empty();
    }

    /** What it lacks on this very source, such as an extension, and how to mend that. */
    default Optional<String> obstacle(Endpoint source) {
        return Optional.empty();
    }

    /** An untimed run on a tiny table in two new databases, whose classes are then archived. */
    default void rehearse(Job job) throws Exception {
        run(job);
    }

    /** The version of the tool that does the work, where that is not bench itself. */
    default Optional<String> toolVersion(int sourceVersion) {
        return Optional.empty();
    }
}
