package etlbench.verify;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import etlbench.failure.Failure;
import etlbench.postgres.Crew;
import etlbench.postgres.Endpoints;
import etlbench.postgres.Relation;
import etlbench.postgres.Relations;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.postgres.Sql;
import etlbench.postgres.Table;
import etlbench.postgres.TableName;
import etlbench.progress.Progress;
import etlbench.progress.Units;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;

/**
 * Compares two databases, whoever copied them, and writes to neither.
 *
 * @param rowsOnly whether to compare nothing but the rows of the source's tables
 * @param showRows whether differences may quote values
 * @param access whether owners and grants count
 */
public record Verification(
        Endpoints endpoints,
        Selection selection,
        OptionalInt jobs,
        boolean rowsOnly,
        boolean showRows,
        boolean access) {
    private static final int SHOWN_LARGE_OBJECTS = 10;

    /** @param notes what is not the same, and yet no difference in the data */
    public record Findings(int tables, long rows, List<String> differences, List<String> notes) {}

    /** With owners and grants. */
    public Verification(
            Endpoints endpoints, Selection selection, OptionalInt jobs, boolean rowsOnly, boolean showRows) {
        this(endpoints, selection, jobs, rowsOnly, showRows, true);
    }

    public Findings run(Progress progress) {
        try (Session source = Session.open(endpoints.source(), Side.SOURCE);
                Session target = Session.open(endpoints.target(), Side.TARGET)) {
            progress.status("Reading the catalogs");
            Scope scope = Scope.lockBothWays(source, selection);
            Relations targets = new Relations(target);
            scope.requireExclusionsMatch(targets);
            List<TablePair> pairs = TablePair.all(scope, source, target, targets);
            List<Sequences.Pair> sequences = rowsOnly ? List.of() : Sequences.pair(scope, source, target, targets);
            refuseWhatCannotBeRead(scope, pairs, sequences, targets, source, target);

            List<String> differences = new ArrayList<>();
            List<String> notes = new ArrayList<>();
            if (!rowsOnly) {
                progress.status("Comparing: definitions");
                differences.addAll(UnfinishedJobs.touching(scope, target));
                differences.addAll(new DefinitionComparison(scope, source, access).report(target));
                compareMaterializedViews(scope, targets, differences);
                notes.addAll(unenforcedKeys(pairs, target));
            } else {
                compareColumns(pairs, differences, notes);
            }
            long rows;
            try (Crew crew = new Crew(
                    source, endpoints.target(), jobs.orElseGet(() -> Crew.defaultSize(source, target)), () -> {})) {
                rows = compareRows(pairs, RowHash.between(source, target), crew, differences, notes, progress);
            }
            compareSequences(sequences, source, target, differences, notes);
            if (comparesLargeObjects()) {
                progress.status("Comparing: large objects");
                LargeObjects objects = LargeObjects.compare(source, target, selection);
                list("missing", objects.missing(), differences);
                list("changed", objects.changed(), differences);
                list("extra", objects.extra(), differences);
            }
            return new Findings(pairs.size(), rows, differences, notes);
        }
    }

    private boolean comparesLargeObjects() {
        return !rowsOnly && selection.isWholeDatabase();
    }

    private void refuseWhatCannotBeRead(
            Scope scope,
            List<TablePair> pairs,
            List<Sequences.Pair> sequences,
            Relations targets,
            Session source,
            Session target) {
        List<String> problems =
                new ArrayList<>(scope.unreadable(endpoints.source().user()));
        for (TablePair pair : pairs) {
            pair.conditionFault(source).ifPresent(problems::add);
            targets.find(pair.targetName())
                    .filter(table -> !table.readable() || table.hidesRows())
                    .ifPresent(table -> problems.add(endpoints.target().user() + " may not read every row of "
                            + table.name() + " on the target."));
        }
        for (Sequences.Pair pair : sequences) {
            if (!pair.source().readable()
                    || pair.target().filter(sequence -> !sequence.readable()).isPresent()) {
                problems.add("The sequence " + pair.source().name()
                        + " cannot be read on both sides. Grant SELECT on it, or pass --rows-only.");
            }
        }
        if (comparesLargeObjects()) {
            LargeObjects.unreadable(source).ifPresent(problems::add);
            LargeObjects.unreadable(target).ifPresent(problems::add);
        }
        Failure.refuseIfAny("The databases cannot be compared", problems);
    }

    /** Where definitions are not compared, a missing table or column still means missing rows. */
    private static void compareColumns(List<TablePair> pairs, List<String> differences, List<String> notes) {
        for (TablePair pair : pairs) {
            String table = pair.targetName() + ": ";
            if (pair.target().isEmpty()) {
                differences.add(table + "the table is missing from the target");
                continue;
            }
            Comparison comparison = Comparison.of(pair, RowHash.FAST, true);
            comparison
                    .missingColumns()
                    .forEach(column -> differences.add(table + "the column " + column + " is missing from the target"));
            comparison.changedTypes().forEach(change -> notes.add(table + change));
            pair.extraColumns().forEach(column -> notes.add(table + "only the target has the column " + column.name()));
        }
    }

    private static void compareMaterializedViews(Scope scope, Relations targets, List<String> differences) {
        for (Relation view : scope.selected()) {
            if (view.kind() == 'm' && scope.wantsRows(view)) {
                targets.find(view.name())
                        .filter(copy -> copy.kind() == 'm' && copy.populated() != view.populated())
                        .ifPresent(copy -> differences.add(view.name() + ": the materialized view is populated on the "
                                + (view.populated()
                                        ? "source, and not on the target"
                                        : "target, and not on the source")));
            }
        }
    }

    /** DISABLE TRIGGER ALL also stops the triggers that enforce foreign keys, which no dump shows. */
    private static List<String> unenforcedKeys(List<TablePair> pairs, Session target) {
        List<Long> heaps = pairs.stream()
                .flatMap(pair -> pair.target().stream())
                .flatMap(table -> table.heaps().stream())
                .map(Table.Heap::oid)
                .toList();
        return target.list(
                "SELECT DISTINCT tgrelid::regclass::text FROM pg_trigger WHERE tgisinternal AND tgconstrrelid <> 0"
                        + " AND tgenabled = 'D' AND tgrelid = ANY (" + Sql.oids(heaps) + ") ORDER BY 1",
                row -> row.getString(1) + ": the triggers that enforce its foreign keys are disabled on the target");
    }

    private long compareRows(
            List<TablePair> pairs,
            RowHash hash,
            Crew crew,
            List<String> differences,
            List<String> notes,
            Progress progress) {
        List<Comparison> comparisons = pairs.stream()
                .filter(pair -> pair.target().isPresent())
                .map(pair -> Comparison.of(pair, hash, true))
                .toList();
        Digests digests = new Digests(crew, progress);
        Map<String, String> described = Collections.synchronizedMap(new TreeMap<>());
        crew.each(digests.differing(comparisons), (member, comparison) -> {
            TableName name = comparison.pair().targetName();
            progress.status("Finding the rows that differ: " + name);
            long sourceRows = digests.source(comparison).rows();
            long targetRows = digests.target(comparison).rows();
            List<String> samples = digests.target(comparison).sum().equals(Comparison.UNCASTABLE)
                    ? List.of("a value does not cast back to the source's type")
                    : member.read(
                            comparison.pair().source(),
                            source -> new RowSamples(comparison, source, showRows)
                                    .describe(source, member.target(), Math.max(sourceRows, targetRows)));
            described.put(
                    name.toString(),
                    name + ": the rows differ; the source has " + Units.count(sourceRows) + " and the target "
                            + Units.count(targetRows)
                            + samples.stream().map(sample -> "\n  " + sample).collect(joining()));
        });
        differences.addAll(described.values());
        notes.addAll(RecomputedColumns.notes(
                comparisons.stream()
                        .map(Comparison::pair)
                        .filter(pair -> !described.containsKey(pair.targetName().toString()))
                        .toList(),
                hash,
                crew));
        return comparisons.stream()
                .mapToLong(comparison -> digests.source(comparison).rows())
                .sum();
    }

    private static void compareSequences(
            List<Sequences.Pair> pairs, Session source, Session target, List<String> differences, List<String> notes) {
        Map<Long, Sequences.Position> originals = Sequences.positions(
                source, pairs.stream().map(Sequences.Pair::source).toList());
        Map<Long, Sequences.Position> copies = Sequences.positions(
                target, pairs.stream().flatMap(pair -> pair.target().stream()).toList());
        for (Sequences.Pair pair : pairs) {
            if (pair.target().isEmpty()) {
                // The comparison of definitions has named it.
                continue;
            }
            Sequences.Position original =
                    requireNonNull(originals.get(pair.source().oid()));
            Sequences.Position copy =
                    requireNonNull(copies.get(pair.target().get().oid()));
            int lead = original.lead(copy);
            if (lead != 0) {
                // One that is ahead can hand out no number twice.
                (lead > 0 ? differences : notes)
                        .add(pair.target().get().name() + ": the sequence is " + (lead > 0 ? "behind" : "ahead")
                                + "; it gives " + copy.next() + " next, and the source's gives " + original.next());
            }
        }
    }

    private static void list(String kind, List<Long> oids, List<String> differences) {
        if (!oids.isEmpty()) {
            differences.add("large objects: " + Units.count(oids.size()) + " " + kind + ": "
                    + oids.stream()
                            .limit(SHOWN_LARGE_OBJECTS)
                            .map(Object::toString)
                            .collect(joining(", ")) + (oids.size() > SHOWN_LARGE_OBJECTS ? " and more" : ""));
        }
    }
}
