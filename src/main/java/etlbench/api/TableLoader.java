package etlbench.api;

import static etlbench.postgres.Sql.literal;

import etlbench.load.DirectLoad;
import etlbench.postgres.ConnectionSettings;
import etlbench.postgres.Endpoint;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.progress.Progress;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Loads rows from a Java program into a table that exists, as {@code bench load} loads a file's. */
public final class TableLoader {
    private final Endpoint target;
    private final String table;
    private final List<String> columns;

    /**
     * @param url as for {@code --target}; PGPASSWORD and .pgpass work too
     * @param columns those that each row has values for, in order; the others get their defaults
     */
    public TableLoader(String url, String table, List<String> columns) {
        if (columns.isEmpty()) {
            throw new IllegalArgumentException("Name at least one column");
        }
        this.target =
                ConnectionSettings.ofEnvironment().require(Side.TARGET, url).endpoint();
        this.table = table;
        this.columns = List.copyOf(columns);
    }

    /** Appends every row in one transaction, and returns their number. */
    public long load(Iterator<? extends List<?>> rows) {
        return load(rows, row -> row);
    }

    /**
     * The same for items of any kind. The iterator and the function run on the caller's thread, and what they throw
     * reaches the caller, with nothing loaded.
     *
     * @param change gives an item's values, or null to leave it out
     * @throws Failure naming the row, the column and the value, if one does not fit
     */
    public <T> long load(Iterator<? extends T> items, Function<? super T, ? extends @Nullable List<?>> change) {
        Supplier<@Nullable List<?>> rows = () -> {
            List<?> row = null;
            while (row == null && items.hasNext()) {
                row = change.apply(items.next());
            }
            return row;
        };
        try (Session session = Session.open(target, Side.TARGET)) {
            String settings = Session.USERS_SEARCH_PATH + "; SET LOCAL TimeZone = "
                    + literal(session.facts().zone());
            return session.attempt(() -> {
                session.defer(settings);
                return new DirectLoad(session, table, Progress.SILENT)
                        .records("The input", new RowSource(columns, rows));
            });
        } catch (RowSource.CallersFailure e) {
            throw e.original;
        }
    }
}
