package etlbench.load;

import static etlbench.postgres.Sql.literal;

import etlbench.failure.Failure;
import etlbench.load.input.Content;
import etlbench.postgres.Fingerprint;
import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.postgres.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The files that a table holds, kept in a table beside it. An entry commits together with its file's rows. */
final class History {
    private static final int FORMAT_VERSION = 2;
    private static final String DEFINITION = """
            SELECT pg_catalog.pg_advisory_xact_lock(%2$d);
            CREATE TABLE IF NOT EXISTS %1$s (
                relation regclass, bytes bigint, checksum text, part text COLLATE "C", file text NOT NULL, stamp text NOT NULL,
                rows bigint NOT NULL, rejected bigint NOT NULL, loaded_at timestamptz NOT NULL, storage oid[] NOT NULL,
                format_version integer NOT NULL, opening text, PRIMARY KEY (relation, part, bytes, checksum),
                UNIQUE (relation, loaded_at, part, checksum));
            COMMENT ON TABLE %1$s IS 'The files that bench load has put into the tables of this schema.'""";
    private static final String STORAGE = """
            ARRAY(SELECT node FROM (SELECT %1$d::oid UNION SELECT relid FROM pg_catalog.pg_partition_tree(%1$d::oid)) member(oid),
                  pg_catalog.pg_relation_filenode(oid) node WHERE node IS NOT NULL)""";

    /**
     * @param file its address; empty for a stream
     * @param opening see {@link Opening}
     */
    record Entry(Content content, String part, String file, String stamp, String opening, long rows, long rejected) {}

    private final Target target;
    private final TableName table;
    private final Map<List<?>, Entry> byContent = new HashMap<>();
    private final Map<String, List<Entry>> byFile = new HashMap<>();
    private final boolean hasOpenings;
    private boolean exists;

    History(Session session, Target target) {
        this.target = target;
        this.table = new TableName(target.name().schema(), "bench_load_history");
        this.exists = session.holds("SELECT to_regclass(?) IS NOT NULL", table.sql());
        boolean allowed = exists
                ? session.holds(
                        "SELECT bool_and(has_table_privilege(?, needed)) FROM unnest('{SELECT,INSERT,DELETE}'::text[]) needed",
                        table.sql())
                : session.holds("SELECT has_schema_privilege(?, 'CREATE')", table.schema());
        if (!allowed) {
            throw Failure.refused("A load keeps its history in " + table + ", so "
                    + session.endpoint().user() + " needs "
                    + (exists ? "SELECT, INSERT and DELETE on that table." : "CREATE on that schema, once."));
        }
        this.hasOpenings = !exists || addOpenings(session);
    }

    /** Format 1 lacks only that column. A role that does not own the table has to do without it. */
    private boolean addOpenings(Session session) {
        if (session.holds(
                "SELECT EXISTS (SELECT FROM pg_attribute WHERE attrelid = ?::regclass AND attname = 'opening')",
                table.sql())) {
            return true;
        }
        boolean owns = session.holds(
                "SELECT pg_has_role(relowner, 'USAGE') FROM pg_class WHERE oid = ?::regclass", table.sql());
        if (owns) {
            session.execute("ALTER TABLE " + table.sql() + " ADD IF NOT EXISTS opening text");
        }
        return owns;
    }

    /**
     * Reads the entries under a label. If the table has been emptied since, all are void, and are deleted. Both queries have an index,
     * because an S3 job comes here once for each file.
     */
    void read(Session session, String label) {
        if (!exists) {
            return;
        }
        if (isVoid(session)) {
            forget(session);
        }
        session.each(
                "SELECT bytes, checksum, part, file, stamp, rows, rejected, format_version, "
                        + (hasOpenings ? "coalesce(opening, '')" : "''") + " FROM " + ours() + " AND starts_with(part, "
                        + literal(label) + ") ORDER BY loaded_at",
                row -> {
                    if (row.getInt(8) > FORMAT_VERSION) {
                        throw Failure.refused(
                                table + " has format " + row.getInt(8) + ", from a newer bench. Load with that.");
                    }
                    Entry entry = new Entry(
                            new Content(row.getLong(1), row.getString(2)),
                            row.getString(3),
                            row.getString(4),
                            row.getString(5),
                            row.getString(9),
                            row.getLong(6),
                            row.getLong(7));
                    byContent.put(List.of(entry.content, entry.part), entry);
                    byFile.computeIfAbsent(entry.file, file -> new ArrayList<>())
                            .add(entry);
                });
    }

    /**
     * A row that is as old as the newest entry shows that the table was not emptied. Without one, every row has been
     * written since: by an update or a rewrite, or after the table was emptied.
     */
    private boolean isVoid(Session session) {
        String newest =
                "WITH newest AS (SELECT age(xmin) FROM " + ours() + " AND rows > 0 ORDER BY loaded_at DESC LIMIT 1) ";
        String from = target.table().from();
        if (session.holds(newest + "SELECT NOT EXISTS (TABLE newest) OR EXISTS (SELECT FROM " + from
                + " t WHERE age(t.xmin) >= (SELECT age FROM newest))")) {
            return false;
        }
        Optional<Boolean> emptied = session.first(
                Sql.script(History.class, "emptied")
                        .replace(":table", target.oid() + "::oid")
                        .replace(":storage", STORAGE.formatted(target.oid()))
                        .replace(":rows", from)
                        .replace(":entries", ours()),
                row -> (Boolean) row.getObject(1));
        if (emptied.isPresent()) {
            return emptied.get();
        }
        String which = " WHERE relation = " + literal(target.name().toString()) + "::regclass";
        throw Failure.refused(target.name()
                + " has been emptied and filled again, or all its rows have been rewritten, since its last load, and bench cannot tell which."
                + "\nIf it still holds the files that were loaded: UPDATE " + table + " SET rows = rows" + which
                + "\nIf it does not: DELETE FROM " + table + which);
    }

    private String ours() {
        return table.sql() + " WHERE relation = " + target.oid() + "::oid";
    }

    /** Deletes the entries, and those of tables that are gone. */
    void forget(Session session) {
        if (exists) {
            session.execute("DELETE FROM " + ours()
                    + " OR NOT EXISTS (SELECT FROM pg_catalog.pg_class c WHERE c.oid = relation)");
        }
    }

    Optional<Entry> find(Content content, String part) {
        return Optional.ofNullable(byContent.get(List.of(content, part)));
    }

    /** What has been loaded from this address, oldest first. */
    List<Entry> from(String file) {
        return file.isEmpty() ? List.of() : byFile.getOrDefault(file, List.of());
    }

    /** Adds an entry inside the session's transaction, after the file's rows. */
    void record(Session session, Entry entry) {
        if (!exists) {
            session.execute(DEFINITION.formatted(table.sql(), Fingerprint.lockKey(table.sql())));
            exists = true;
        }
        // In a savepoint of its own, it is newer than rows that were written in others.
        session.defer(
                "SAVEPOINT entry; INSERT INTO %s VALUES (%d::oid, %d, %s, %s, %s, %s, %d, %d, pg_catalog.clock_timestamp(), %s, %s); RELEASE entry"
                        .formatted(
                                table.sql(),
                                target.oid(),
                                entry.content.bytes(),
                                literal(entry.content.checksum()),
                                literal(entry.part),
                                literal(entry.file),
                                literal(entry.stamp),
                                entry.rows,
                                entry.rejected,
                                STORAGE.formatted(target.oid()),
                                hasOpenings ? FORMAT_VERSION + ", " + literal(entry.opening) : "1"));
    }
}
