package etlbench.job.sql;

import etlbench.failure.Failure;
import etlbench.settings.Setting;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A statement or a file name in a job, which takes the blame when its work fails. */
record Step(Setting setting) {
    private static final int SHOWN_CHARACTERS = 100;

    /** A failure whose step is already named. */
    private static final class Blamed extends Failure {
        Blamed(String message, @Nullable Failure cause) {
            super(Category.FAILED, message, cause);
        }
    }

    /** An empty value is no step. */
    static Optional<Step> of(Setting setting) {
        return setting.scalar().isBlank() ? Optional.empty() : Optional.of(new Step(setting));
    }

    String text() {
        return setting.scalar();
    }

    <T> T get(Supplier<T> work) {
        try {
            return work.get();
        } catch (Blamed byAnother) {
            throw byAnother;
        } catch (Failure failure) {
            String reason = new Secrets(text()).hiddenIn(failure.getMessage());
            // --verbose would print the cause as it is.
            throw new Blamed(
                    setting + " failed: " + reason + "\n  " + excerpt(),
                    reason.equals(failure.getMessage()) ? failure : null);
        }
    }

    void run(Runnable work) {
        get(() -> {
            work.run();
            return true;
        });
    }

    private String excerpt() {
        String line = new Secrets(text()).shown();
        return line.length() > SHOWN_CHARACTERS ? line.substring(0, SHOWN_CHARACTERS) + " ..." : line;
    }
}
