package etlbench.job.sql;

import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/** One end of a job: a database or a file. */
interface Store extends AutoCloseable {
    /** Rows that are described but not yet read. */
    interface Query {
        List<Field> fields();

        /** Starts to read. {@code order} is an ORDER BY clause that names a position, or is empty. */
        RowBuffer read(Wanted wanted, String order);
    }

    /**
     * How a destination would have its rows.
     *
     * @param types one for each field, as in {@link Field}
     * @param binary whether COPY's binary form will do, where the types are the same
     * @param zone where a time with no offset is meant
     */
    record Wanted(List<String> types, boolean binary, String zone) {
        static Wanted text(List<Field> fields) {
            return new Wanted(Collections.nCopies(fields.size(), Field.UNKNOWN), false, "UTC");
        }

        Wanted asText() {
            return new Wanted(types, false, zone);
        }
    }

    /** Where rows go. {@code write} takes them up to the next commit point, and commits them. */
    record Intake(Wanted wanted, Consumer<Transfer> write) {}

    /** @param key the value of {@code $1} */
    Query query(String data, String key);

    Intake intake(String data, List<Field> fields);

    @Override
    void close();
}
