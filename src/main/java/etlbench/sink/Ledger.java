package etlbench.sink;

import static etlbench.postgres.Sql.literal;

import etlbench.failure.Failure;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Fingerprint;
import etlbench.postgres.Session;
import etlbench.postgres.Table;
import etlbench.postgres.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a job has done so far, kept in a schema of its own in the target. An entry commits in the same transaction as the
 * work that it records, so the two agree after any kill or crash.
 */
public final class Ledger {
    private static final int FORMAT_VERSION = 1;
    private static final String PREFIX = "bench_ledger_";

    /** A regular expression for the names of ledgers' schemas. */
    public static final String SCHEMA_PATTERN = "^" + PREFIX + "[0-9a-f]{16}$";

    private final String job;
    private final String schema;

    /** The same description finds the same ledger again. */
    public Ledger(String job) {
        this.job = job;
        this.schema = PREFIX + Fingerprint.of(job);
    }

    public String schema() {
        return schema;
    }

    /**
     * Makes this session the job's only owner until it closes, and ends the writers of an earlier attempt: a killed
     * client's last statement may still be running, and must not commit after the ledger has been read.
     */
    public void claim(Session session) {
        long writers = Fingerprint.lockKey(schema + " writers");
        try {
            session.transaction(() -> session.execute(
                    "SET LOCAL lock_timeout = '3s'; SELECT pg_advisory_lock(" + Fingerprint.lockKey(schema) + ")"));
        } catch (DatabaseFailure e) {
            throw e.is("55P03")
                    ? Failure.refused(
                            "Another copy into the same tables of " + session.endpoint()
                                    + " is running. Wait for it, or stop it.",
                            e)
                    : e;
        }
        session.execute("""
                SELECT pg_terminate_backend(pid) FROM pg_locks
                WHERE locktype = 'advisory' AND objsubid = 1 AND (classid::int8 << 32 | objid::int8) = %1$d
                  AND database = (SELECT oid FROM pg_database WHERE datname = current_database());
                SELECT pg_advisory_lock(%1$d); SELECT pg_advisory_unlock(%1$d)""".formatted(writers));
    }

    /** Marks a session as one of the job's writers, for the next {@link #claim} to find. */
    public void enlist(Session session) {
        session.execute("SELECT pg_advisory_lock_shared(" + Fingerprint.lockKey(schema + " writers") + ")");
    }

    public boolean exists(Session session) {
        if (!session.holds("SELECT to_regnamespace('" + schema + "') IS NOT NULL")) {
            return false;
        }
        long version = session.number("SELECT format_version FROM " + schema + ".job");
        if (version != FORMAT_VERSION) {
            throw Failure.refused("The ledger " + schema + " has format " + version
                    + ", from a newer bench. Finish the copy with that.");
        }
        return true;
    }

    public void create(Session session) {
        session.execute("""
                CREATE SCHEMA %1$s;
                COMMENT ON SCHEMA %1$s IS 'The progress of an unfinished copy by bench. It goes when the copy ends.';
                CREATE TABLE %1$s.job AS SELECT %2$d AS format_version, %3$s::text AS description;
                CREATE TABLE %1$s.piece (
                    relation text, origin text, start text, "end" text NOT NULL, rows bigint NOT NULL,
                    number bigint GENERATED ALWAYS AS IDENTITY, PRIMARY KEY (relation, origin, start))""".formatted(schema, FORMAT_VERSION, literal(job)));
    }

    /** The statement that records a piece. Recording one twice fails, and takes the doubled rows with it. */
    String recording(TableName table, Piece piece, long rows) {
        return "INSERT INTO " + schema + ".piece VALUES (" + literal(table.sql()) + ", " + literal(piece.origin())
                + ", " + literal(piece.start()) + ", " + literal(piece.end()) + ", " + rows + ")";
    }

    /** The finished pieces, oldest first, by the SQL name of their table. */
    public Map<String, List<Piece>> pieces(Session session) {
        Map<String, List<Piece>> pieces = new HashMap<>();
        session.each(
                "SELECT relation, origin, start, \"end\" FROM " + schema + ".piece ORDER BY number",
                row -> pieces.computeIfAbsent(row.getString(1), table -> new ArrayList<>())
                        .add(new Piece(row.getString(2), row.getString(3), row.getString(4))));
        return pieces;
    }

    /** Empties a table that this job fills, and forgets its pieces. */
    public void restart(Session session, Table table) {
        session.transaction(() -> session.execute("TRUNCATE " + table.from() + "; DELETE FROM " + schema
                + ".piece WHERE relation = " + literal(table.name().sql())));
    }

    /** Ends the job. This commit waits for the disk, which makes every earlier one durable too. */
    public void drop(Session session) {
        session.transaction(() -> session.execute("""
                SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off';
                DROP SCHEMA %s CASCADE""".formatted(schema)));
    }
}
