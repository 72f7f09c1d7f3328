package etlbench.progress;

import java.util.function.Supplier;

/** Where long work says what it is doing. Any thread may call it. */
public interface Progress {
    Progress SILENT = new Progress() {
        @Override
        public void note(String line) {}

        @Override
        public void status(String line) {}
    };

    /** Something happened, and the line stays. */
    void note(String line);

    /** How far the work has come. The next status replaces it, and a reader may never see it. */
    void status(String line);

    /** The same for a line that costs something to put together. */
    default void status(Supplier<String> line) {
        if (this != SILENT) {
            status(line.get());
        }
    }
}
