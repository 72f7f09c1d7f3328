package etlbench.copy.pages;

import static java.util.Objects.requireNonNull;

import etlbench.failure.Failure;
import etlbench.postgres.Column;
import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.postgres.Table;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A source whose heap pages can be fetched with pageinspect, and what must hold before they are believed. */
public final class RawPages implements Serializable {
    private static final int OLDEST_TESTED = 14;
    private static final int NEWEST_TESTED = 18;

    // Found by its membership and called with its own argument types, since a namesake would run as a superuser.
    private static final String FUNCTION = """
            SELECT format('%s.get_raw_page', pronamespace::regnamespace), proargtypes[1]::regtype, current_setting('is_superuser')::bool
            FROM pg_extension e JOIN pg_depend ON refclassid = e.tableoid AND refobjid = e.oid AND deptype = 'e'
            JOIN pg_proc p ON classid = p.tableoid AND objid = p.oid
            WHERE extname = 'pageinspect' AND proname = 'get_raw_page' AND pronargs = 2""";

    private static final String SERVER_OBSTACLE = """
            SELECT CASE
                WHEN current_setting('server_version_num')::int / 10000 NOT BETWEEN %d AND %d THEN 'the source''s version has not been tested'
                WHEN pg_is_in_recovery() THEN 'a standby''s pages do not say reliably which rows are visible'
                WHEN current_setting('old_snapshot_threshold', true) <> '-1' THEN 'old_snapshot_threshold lets VACUUM remove rows that the copy needs'
                WHEN getdatabaseencoding() <> 'UTF8' THEN 'the source''s text is not stored as UTF-8'
                WHEN database_block_size <> 8192 OR max_data_alignment <> 8 THEN 'the source was built with another page layout'
            END FROM pg_control_init()""".formatted(OLDEST_TESTED, NEWEST_TESTED);

    // When an array is sent, its first element follows 20 bytes, in the form of a COPY field. Arrays, composites and
    // ranges may hold what cannot be sent, and are never decoded.
    private static final String ATTRIBUTES = """
            SELECT attrelid, attname, attlen, CASE attalign WHEN 'c' THEN 1 WHEN 's' THEN 2 WHEN 'i' THEN 4 ELSE 8 END, attgenerated = 'v',
                   CASE WHEN atthasmissing AND typsend::oid <> 0 AND typcategory NOT IN ('A', 'C', 'R') AND getdatabaseencoding() = 'UTF8'
                        THEN substr(anyarray_send(attmissingval), 21) ELSE int4send(-1) END
            FROM pg_attribute JOIN pg_class c ON c.oid = attrelid JOIN pg_am am ON am.oid = relam LEFT JOIN pg_type t ON t.oid = atttypid
            WHERE attrelid = ANY (%s) AND attnum > 0 AND amname = 'heap'
            ORDER BY attrelid, attnum""";

    private record Fetcher(String name, String numberType, boolean allowed) implements Serializable {}

    private final Fetcher fetcher;
    private final @Nullable String serverObstacle;
    private final Map<Long, List<Attribute>> heaps = new HashMap<>();

    /** Refuses a source on which this role cannot fetch pages. */
    public RawPages(Session source, List<Table> tables) {
        List<Fetcher> found = fetchers(source);
        Optional<String> lack = lack(found);
        if (lack.isPresent()) {
            throw Failure.refused("--reader pages " + lack.get() + ".");
        }
        this.fetcher = found.get(0);
        List<Long> oids = new ArrayList<>();
        for (Table table : tables) {
            for (Table.Heap heap : table.heaps()) {
                oids.add(heap.oid());
            }
        }
        source.soon(
                ATTRIBUTES.formatted(Sql.oids(oids)),
                row -> heaps.computeIfAbsent(row.getLong(1), oid -> new ArrayList<>())
                        .add(new Attribute(
                                row.getString(2), row.getInt(3), row.getInt(4), row.getBoolean(5), row.getBytes(6))));
        this.serverObstacle =
                source.first(SERVER_OBSTACLE, row -> row.getString(1)).orElse(null);
    }

    private RawPages(RawPages all, Table table) {
        this.fetcher = all.fetcher;
        this.serverObstacle = all.serverObstacle;
        for (Table.Heap heap : table.heaps()) {
            heaps.put(heap.oid(), requireNonNull(all.heaps.get(heap.oid())));
        }
    }

    /** The same for one table that has no {@link #obstacle}. */
    public RawPages only(Table table) {
        return new RawPages(this, table);
    }

    /** What keeps this role from fetching pages, and how to mend that. */
    public static Optional<String> lack(Session source) {
        return lack(fetchers(source));
    }

    private static List<Fetcher> fetchers(Session source) {
        return source.list(FUNCTION, row -> new Fetcher(row.getString(1), row.getString(2), row.getBoolean(3)));
    }

    private static Optional<String> lack(List<Fetcher> found) {
        if (found.isEmpty()) {
            return Optional.of(
                    "needs a superuser and the extension pageinspect on the source; its administrator can run: CREATE EXTENSION pageinspect");
        }
        return found.get(0).allowed()
                ? Optional.empty()
                : Optional.of("needs a superuser on the source, as pageinspect does");
    }

    /** Why these columns cannot be decoded from a heap's pages, if they cannot. */
    public Optional<String> obstacle(Table.Heap heap, List<Column> columns) {
        List<Attribute> attributes = heaps.get(heap.oid());
        if (serverObstacle != null) {
            return Optional.of(serverObstacle);
        }
        if (attributes == null) {
            return Optional.of("the rows are not stored in a heap");
        }
        int next = 0;
        for (Attribute attribute : attributes) {
            if (next < columns.size() && columns.get(next).name().equals(attribute.name())) {
                Column column = columns.get(next++);
                if (attribute.virtual()) {
                    return Optional.of("a virtual column is not stored");
                }
                if (Storage.of(column) == null) {
                    return Optional.of("the type " + column.baseType() + " is not decoded");
                }
            }
        }
        return next == columns.size() ? Optional.empty() : Optional.of("a partition has its columns in another order");
    }

    /** For columns that have no {@link #obstacle}. It serves one thread. */
    public PageDecoder decoder(Table.Heap heap, List<Column> columns) {
        return new PageDecoder(requireNonNull(heaps.get(heap.oid())), columns);
    }

    /** A query for the pages from {@code start} up to {@code end}, one in each row. */
    public String fetching(Table.Heap heap, long start, long end) {
        return "SELECT " + fetcher.name() + "((SELECT " + heap.oid() + "::oid::regclass::text), generate_series("
                + start + "::" + fetcher.numberType() + ", " + (end - 1) + "::" + fetcher.numberType() + "))";
    }
}
