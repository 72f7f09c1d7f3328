package etlbench.failure;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that a user must hear about: one message that names the cause and, where there is one, the fix. */
public class Failure extends RuntimeException {
    /** How far the work had come, which decides the exit code. */
    public enum Category {
        /** Nothing was changed: usage, settings or a guard. */
        REFUSED,
        /** The work began and went wrong. */
        FAILED
    }

    private final Category category;

    public Failure(Category category, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.category = category;
    }

    public static Failure refused(String message) {
        return new Failure(Category.REFUSED, message, null);
    }

    public static Failure refused(String message, Throwable cause) {
        return new Failure(Category.REFUSED, message, cause);
    }

    public static Failure failed(String message) {
        return new Failure(Category.FAILED, message, null);
    }

    public static Failure failed(String message, Throwable cause) {
        return new Failure(Category.FAILED, message, cause);
    }

    /** Refuses with all the problems at once, so that the user need not find them one run at a time. */
    public static void refuseIfAny(String heading, List<String> problems) {
        if (!problems.isEmpty()) {
            throw refused(heading + ":\n  - " + String.join("\n  - ", problems));
        }
    }

    /** For a thread that was told to stop while it waited. Its flag stays clear, so that it can still clean up. */
    public static Failure interrupted(InterruptedException cause) {
        return failed("Interrupted.", cause);
    }

    public Category category() {
        return category;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
