package etlbench.copy;

import etlbench.postgres.Session;
import etlbench.testing.TestDatabase;

/**
 * Stops a copy at a chosen row without knowing how the copy works. A test puts {@code gate(id)} into an index or a
 * condition. While the gate of that database is shut, the call for the ID 99 does not return.
 */
final class Gate implements AutoCloseable {
    static final String FUNCTION = """
            CREATE FUNCTION public.gate(id int) RETURNS bool IMMUTABLE LANGUAGE plpgsql AS $$BEGIN
                WHILE id = 99 AND NOT pg_try_advisory_xact_lock_shared(99) LOOP PERFORM pg_sleep(0.02); END LOOP;
                RETURN true;
            END$$;""";

    private final TestDatabase database;
    private final Session keeper;

    /** Shuts it, until {@link #close}. */
    Gate(TestDatabase database) {
        this.database = database;
        this.keeper = database.open();
        keeper.execute("SELECT pg_advisory_lock(99)");
    }

    /** Starts the work, and returns once it has stopped here. */
    Background stop(Runnable work) {
        return new Background(work).until(database, "wait_event = 'PgSleep'");
    }

    @Override
    public void close() {
        keeper.close();
    }
}
