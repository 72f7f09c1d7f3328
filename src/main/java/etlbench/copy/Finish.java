package etlbench.copy;

import static etlbench.postgres.Sql.literal;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import etlbench.postgres.Batches;
import etlbench.postgres.Crew;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Relation;
import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.postgres.TableName;
import etlbench.progress.Progress;
import etlbench.sink.Ledger;
import etlbench.sink.Step;
import etlbench.sink.Steps;
import etlbench.verify.Sequences;
import etlbench.verify.TablePair;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** What follows the rows and the keys: sequences, statistics, and the transaction that ends the job. */
final class Finish {
    private static final int TABLES_PER_ANALYZE = 50;
    // Each materialized view after all that it reads, through any views between them.
    private static final String REFRESH_ORDER = """
            WITH RECURSIVE reads(view, relation, depth) AS (
                SELECT v, v, 0 FROM unnest(%s) v
                UNION
                SELECT view, refobjid, depth + 1 FROM reads JOIN pg_rewrite r ON ev_class = relation
                JOIN pg_depend ON classid = r.tableoid AND objid = r.oid AND refclassid = 'pg_class'::regclass AND refobjid <> relation
                WHERE depth < 100
            )
            SELECT view::regclass FROM reads GROUP BY view ORDER BY max(depth), view""";

    private final Survey survey;
    private final String zone;
    private final List<Sequences.Pair> sequences;
    private final Map<Long, Sequences.Position> positions;

    /** Reads what it needs of the source, which may go afterwards. */
    Finish(Survey survey) {
        this.survey = survey;
        this.zone = survey.source().facts().zone();
        this.sequences = survey.sequences().get();
        this.positions = Sequences.positions(
                survey.source(), sequences.stream().map(Sequences.Pair::source).toList());
    }

    /** Never backwards: the target may have handed the numbers out. Returns how many moved. */
    int advanceSequences(Session target, List<String> notes) {
        Map<Long, Sequences.Position> current = Sequences.positions(
                target,
                sequences.stream().flatMap(pair -> pair.target().stream()).toList());
        List<String> statements = new ArrayList<>();
        for (Sequences.Pair pair : sequences) {
            Sequences.Position wanted =
                    requireNonNull(positions.get(pair.source().oid()));
            long oid = pair.target().map(Relation::oid).orElse(0L);
            if (pair.target().isEmpty()) {
                notes.add("the sequence " + pair.source().name()
                        + " was left behind, since the target's table does not use one");
            } else if (wanted.lead(requireNonNull(current.get(oid))) > 0) {
                current.put(oid, wanted);
                statements.add("SELECT setval(" + oid + "::oid, '" + wanted.last() + "', " + wanted.called() + ")");
            }
        }
        Batches.of(statements, 500).forEach(batch -> target.execute(String.join(";", batch)));
        return statements.size();
    }

    void analyze(Crew crew, List<TablePair> changed, Progress progress) {
        Set<TableName> tables = new LinkedHashSet<>();
        changed.forEach(pair -> tables.add(pair.targetName()));
        // Autovacuum never analyzes a partitioned table, and analyzing one covers its partitions.
        for (Relation table : survey.scope().tables()) {
            survey.targets()
                    .find(survey.scope().targetName(table))
                    .filter(Relation::isPartitioned)
                    .ifPresent(parent -> {
                        if (tables.removeAll(survey.targets().withDescendants(parent).stream()
                                .map(Relation::name)
                                .collect(toSet()))) {
                            tables.add(parent.name());
                        }
                    });
        }
        progress.status("Analyzing");
        // Several batches for each worker, so that the large tables, which come first, are shared out.
        int size = Math.max(
                1,
                Math.min(TABLES_PER_ANALYZE, tables.size() / (8 * crew.members().size())));
        crew.each(
                Batches.of(tables.stream().map(TableName::sql).toList(), size),
                (member, batch) -> member.target()
                        .execute("BEGIN; SET LOCAL synchronous_commit = off; SET LOCAL search_path TO DEFAULT; ANALYZE "
                                + String.join(", ", batch) + "; COMMIT"));
    }

    /**
     * Switches everything on and drops the ledger, all or nothing. Returns how many sequences moved. Materialized views
     * are refreshed with their owners' rights, so after the grants; event triggers would see this DDL, so they come last.
     */
    int commit(Session target, Ledger ledger, List<String> notes, Progress progress) {
        Steps steps = new Steps(ledger);
        return target.attempt(() -> {
            notes.addAll(ledger.notes(target));
            List<Long> materialized =
                    survey.materializedViews().stream().map(Relation::oid).toList();
            List<String> views =
                    materialized.isEmpty() ? List.of() : target.texts(REFRESH_ORDER.formatted(Sql.oids(materialized)));
            Map<Step.Phase, List<Steps.Owed>> owed =
                    steps.owed(target, EnumSet.range(Step.Phase.ENABLE, Step.Phase.SETTING));
            ledger.drop(target);
            Consumer<Step.Phase> run =
                    phase -> notes.addAll(Steps.perform(target, owed.getOrDefault(phase, List.of())));
            target.defer(Session.USERS_SEARCH_PATH);
            run.accept(Step.Phase.ENABLE);
            run.accept(Step.Phase.FINISH);
            for (String view : views) {
                progress.status("Refreshing: " + view);
                refresh(target, view).ifPresent(notes::add);
            }
            // A rollback does not undo this, so it comes as late as it can.
            int advanced = advanceSequences(target, notes);
            run.accept(Step.Phase.EVENT_TRIGGER);
            run.accept(Step.Phase.SETTING);
            return advanced;
        });
    }

    private Optional<String> refresh(Session target, String view) {
        try {
            target.transaction(() -> target.execute(
                    "SET LOCAL search_path TO DEFAULT; SET LOCAL row_security = on; SET LOCAL TimeZone = "
                            + literal(zone) + "; REFRESH MATERIALIZED VIEW " + view + "; ANALYZE " + view));
            return Optional.empty();
        } catch (DatabaseFailure e) {
            if (!e.is("55000")) {
                throw e.during("Refreshing " + view);
            }
            return Optional.of(
                    view + " is not populated, since it reads a view that is not populated on the source either");
        }
    }
}
