package etlbench.job.sql;

import etlbench.failure.Failure;
import etlbench.settings.Setting;
import java.util.Optional;
import java.util.function.Supplier;

/** A statement or a file name in a job, which takes the blame when its work fails. */
record Step(Setting setting) {
    private static final int SHOWN_CHARACTERS = 100;

    /** A failure whose step is already named. */
    private static final class Blamed extends Failure {
        Blamed(String message, Failure cause) {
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
            throw new Blamed(setting + " failed: " + failure.getMessage() + "\n  " + excerpt(), failure);
        }
    }

    void run(Runnable work) {
        get(() -> {
            work.run();
            return true;
        });
    }

    private String excerpt() {
        String line = text().strip().replaceAll("\\s+", " ").replaceFirst("(?i)(password|identified|://).*", "$1 ...");
        return line.length() > SHOWN_CHARACTERS ? line.substring(0, SHOWN_CHARACTERS) + " ..." : line;
    }
}
