package etlbench.harness;

import static java.util.stream.Collectors.joining;

import etlbench.dataset.Dataset;
import etlbench.dataset.Seeder;
import etlbench.failure.Failure;
import etlbench.postgres.Catalog;
import etlbench.postgres.Names;
import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.postgres.Table;
import etlbench.progress.Progress;
import etlbench.schema.Definition;
import etlbench.schema.Dump;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The source tables of a benchmark, and what a scratch database needs in order to receive them.
 *
 * @param spelledNames the tables' names as methods get them
 * @param definition the SQL for empty tables with their indexes, and without foreign keys or triggers
 * @param ownSource whether the source may be vacuumed
 */
record Workload(
        String name,
        String origin,
        List<Table> tables,
        List<String> spelledNames,
        String definition,
        String encoding,
        boolean ownSource) {
    private static final String OBSTACLES = """
            SELECT c.oid::regclass || CASE
                WHEN relkind NOT IN ('r', 'p') THEN ' is not a table, and only tables can be benchmarked.'
                WHEN NOT has_schema_privilege(relnamespace, 'USAGE') OR NOT has_table_privilege(c.oid, 'SELECT')
                    THEN ' may not be read by ' || current_user || '. Grant SELECT on it, and USAGE on its schema.'
                WHEN row_security_active(c.oid)
                    THEN ' has row-level security, which would hide rows from ' || current_user || '. Use its owner, or a role with BYPASSRLS.'
                WHEN relkind = 'r' AND EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid)
                    THEN ' has tables that inherit from it, whose rows some methods copy and others do not. Benchmark those.'
                WHEN EXISTS (SELECT FROM pg_partition_ancestors(c.oid) WHERE relid <> c.oid AND relid = ANY (%1$s))
                    THEN ' is a partition of another table that was named. Name only one of them.'
                END AS obstacle
            FROM pg_class c WHERE c.oid = ANY (%1$s) ORDER BY obstacle NULLS LAST LIMIT 1""";

    // Like a foreign key, a check whose function is not immutable may look at tables that the scratch database lacks.
    private static final String DROP_OUTWARD_CHECKS = """
            DO $$ DECLARE removal text; BEGIN FOR removal IN
                SELECT DISTINCT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname)
                FROM pg_constraint c JOIN pg_depend ON classid = c.tableoid AND objid = c.oid
                JOIN pg_proc p ON refclassid = p.tableoid AND refobjid = p.oid
                WHERE contype = 'c' AND conrelid <> 0 AND coninhcount = 0 AND provolatile <> 'i'
            LOOP EXECUTE removal; END LOOP; END $$""";

    static Workload of(Subject subject, Server source, Progress progress) {
        if (subject instanceof Subject.UsersTables users) {
            progress.note("Reading the tables' definitions. This waits for any exclusive lock on them.");
            return source.ask(session -> of(session, null, users.names(), Optional.empty(), false));
        }
        if (subject instanceof Subject.Sampled sampled) {
            Workload copy = source.ask(session -> of(session, null, sampled.tables(), Optional.empty(), true));
            return new Workload(
                    sampled.name(),
                    "a sample of the source's own rows",
                    copy.tables,
                    copy.spelledNames,
                    copy.definition,
                    copy.encoding,
                    true);
        }
        Subject.BuiltIn builtIn = (Subject.BuiltIn) subject;
        Dataset dataset = builtIn.dataset();
        Seeder seeder = new Seeder(dataset);
        if (builtIn.ownSource()) {
            seeder.seed(source.endpoint(), progress);
        } else if (!source.ask(seeder::isPresent)) {
            throw Failure.refused("The source " + source.endpoint() + " does not have the dataset " + dataset.name()
                    + ", and a benchmark never writes to it. Run: bench seed-data --dataset " + dataset.name());
        }
        List<String> names =
                dataset.tables().stream().map(table -> "public." + table).toList();
        return source.ask(session -> of(session, dataset, names, seeder.seededOrigin(session), builtIn.ownSource()));
    }

    private static Workload of(
            Session source,
            @Nullable Dataset dataset,
            List<String> names,
            Optional<String> seededOrigin,
            boolean ownSource) {
        List<Long> oids = Names.resolve(source, names);
        source.first(OBSTACLES.formatted(Sql.oids(oids)), row -> row.getString(1))
                .ifPresent(obstacle -> {
                    throw Failure.refused(obstacle);
                });
        List<Table> tables = Catalog.tables(source, oids);
        List<String> spelled = spell(source, tables);
        return new Workload(
                dataset == null ? String.join("+", spelled) : dataset.name(),
                seededOrigin.orElse("the source's own rows"),
                tables,
                spelled,
                dataset == null || seededOrigin.isEmpty()
                        ? dumped(source, oids)
                        : Seeder.SETTINGS + dataset.definition() + dataset.indexes(),
                source.encoding(),
                ownSource);
    }

    /** Many tools expect a bare name, so the schema and the quotes come only where they are needed. */
    private static List<String> spell(Session source, List<Table> tables) {
        return source.withUsersSearchPath(() -> source.texts(
                """
                SELECT CASE WHEN nspname = 'public' AND pg_table_is_visible(c.oid) THEN '' ELSE quote_ident(nspname) || '.' END
                       || quote_ident(relname)
                FROM unnest(%s) WITH ORDINALITY wanted(oid, number)
                JOIN pg_class c USING (oid) JOIN pg_namespace n ON n.oid = relnamespace ORDER BY number""".formatted(Sql.oids(tables.stream().map(Table::oid).toList()))));
    }

    private static String dumped(Session source, List<Long> tables) {
        Set<Long> withPartitions = new HashSet<>(tables);
        withPartitions.addAll(source.list(
                "SELECT relid::oid FROM unnest(" + Sql.oids(tables) + ") t, pg_partition_tree(t)",
                row -> row.getLong(1)));
        List<Definition> definitions = Dump.of(
                        source, false, List.of("--no-comments", "--no-security-labels", "--no-publications"))
                .select(
                        definition -> definition.isRelation(withPartitions),
                        definition -> !definition.isKind(
                                "FK CONSTRAINT",
                                "CHECK CONSTRAINT",
                                "TRIGGER",
                                "RULE",
                                "POLICY",
                                "ROW SECURITY",
                                "STATISTICS"));
        // The target server need not have the source's tablespaces.
        return Dump.SETTINGS
                + definitions.stream()
                        .map(Definition::sql)
                        .collect(joining())
                        .replaceAll(Definition.TABLESPACE.pattern(), "")
                + DROP_OUTWARD_CHECKS;
    }

    /** Whether a table has been dropped, or has other columns, since this was made. */
    boolean isOutdated(Session source) {
        List<Long> oids = tables.stream().map(Table::oid).toList();
        return source.number("SELECT count(*) FROM pg_class WHERE oid = ANY (" + Sql.oids(oids) + ")") != oids.size()
                || !Catalog.tables(source, oids).stream()
                        .map(Table::columns)
                        .toList()
                        .equals(tables.stream().map(Table::columns).toList());
    }

    long bytes() {
        return tables.stream().mapToLong(Table::bytes).sum();
    }
}
