package etlbench.dataset;

import static etlbench.postgres.Sql.literal;

import etlbench.failure.Failure;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Endpoint;
import etlbench.postgres.Fingerprint;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.postgres.Sql;
import etlbench.progress.Progress;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Puts a dataset into a source. It knows its own tables by their comment, and replaces no others. */
public record Seeder(Dataset dataset) {
    /** What datasets' SQL expects of its transaction. PostGIS may be anywhere on the role's path. */
    public static final String SETTINGS =
            "SET LOCAL search_path TO DEFAULT; SELECT set_config('search_path', 'public, ' || current_setting('search_path'), true);";

    // The OID keeps a restored or copied table, which has the same comment, from passing as ours.
    private static final String MARK = "'Seeded by bench as table ' || c.oid || '. Rows: '";

    // Seeding is one transaction. A column or an index from any other is the user's work, and makes the table theirs.
    private static final String ALTERED = """
            EXISTS (SELECT FROM (SELECT xmin AS made FROM pg_attribute WHERE attrelid = c.oid
                                 UNION ALL SELECT xmin FROM pg_index WHERE indrelid = c.oid) part
                    JOIN pg_description d ON d.objoid = c.oid AND d.objsubid = 0 WHERE NOT made = d.xmin)""";

    /** @param origin where its rows came from, or null if it is not ours */
    private record Existing(String name, @Nullable String origin) {}

    private List<Existing> existing(Session source) {
        return source.list(
                """
                SELECT relname, CASE WHEN starts_with(comment, %1$s) AND NOT %3$s THEN substr(comment, length(%1$s) + 1) END
                FROM pg_class c, obj_description(c.oid, 'pg_class') comment
                WHERE relnamespace = to_regnamespace('public') AND relname = ANY (%2$s)""".formatted(MARK, Sql.texts(dataset.tables()), ALTERED),
                row -> new Existing(row.getString(1), row.getString(2)));
    }

    /** Whether the source has tables by the dataset's names, whoever made them. */
    public boolean isPresent(Session source) {
        return existing(source).size() == dataset.tables().size();
    }

    /** Where the rows came from, if the tables are there and seeding made them. */
    public Optional<String> seededOrigin(Session source) {
        List<Existing> tables = existing(source);
        boolean ours =
                tables.size() == dataset.tables().size() && tables.stream().allMatch(table -> table.origin() != null);
        return ours ? Optional.ofNullable(tables.get(0).origin()) : Optional.empty();
    }

    /** Seeds whole or not at all, unless the same rows are there already. */
    public void seed(Endpoint endpoint, Progress progress) {
        String origin = dataset.contents().origin();
        // The one session that may write to a source.
        try (Session source = Session.open(endpoint, Side.SOURCE)) {
            source.execute("SET default_transaction_read_only = off; SELECT pg_advisory_lock("
                    + Fingerprint.lockKey("seeding") + ")");
            if (seededOrigin(source).equals(Optional.of(origin))) {
                progress.note("The dataset " + dataset.name() + " is already seeded.");
                return;
            }
            progress.note("Seeding the dataset " + dataset.name() + " (" + origin + ").");
            source.transaction(() -> replace(source, origin, progress));
            progress.status("Seeding: vacuuming");
            source.execute("VACUUM (FREEZE, ANALYZE) public." + String.join(", public.", dataset.tables()));
        }
    }

    private void replace(Session source, String origin, Progress progress) {
        source.execute(SETTINGS);
        for (Existing table : existing(source)) {
            if (table.origin() == null) {
                throw Failure.refused("public." + table.name() + " in " + source.endpoint()
                        + " was not made by seed-data or has been altered since,"
                        + " so it stays as it is. Benchmark it as it stands, or rename it and seed again.");
            }
            source.execute("DROP TABLE " + table.name());
        }
        try {
            source.execute(dataset.definition());
        } catch (DatabaseFailure e) {
            String fix = e.getMessage().contains("postgis") ? " Install PostGIS on both servers." : "";
            throw Failure.refused("Cannot create the dataset " + dataset.name() + ": " + e.getMessage() + "." + fix, e);
        }
        dataset.contents().fill(source, progress);
        progress.status("Seeding: indexing");
        source.execute(dataset.indexes() + ";");
        source.execute(source.text("SELECT string_agg(format('COMMENT ON TABLE %I IS %L', relname, " + MARK + " || "
                + literal(origin)
                + "), ';') FROM pg_class c WHERE relnamespace = 'public'::regnamespace AND relname = ANY ("
                + Sql.texts(dataset.tables()) + ")"));
    }
}
