package etlbench.copy;

import static etlbench.postgres.Sql.identifier;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import etlbench.failure.Failure;
import etlbench.postgres.Fingerprint;
import etlbench.postgres.Relation;
import etlbench.postgres.ServerFacts;
import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.postgres.Table;
import etlbench.verify.LargeObjects;
import etlbench.verify.Sequences;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** The checks on roles and servers that can refuse a copy, whatever its tables hold. */
record Guards(Survey survey, ServerFacts targetFacts) {
    /** Host names can differ for one server, so the source takes a lock and the target looks for it. */
    static void refuseSameDatabase(Session source, Session target) {
        long key = Fingerprint.lockKey(UUID.randomUUID().toString());
        source.execute("SELECT pg_advisory_lock(" + key + ")");
        boolean same = !target.holds("SELECT pg_try_advisory_xact_lock(" + key + ")");
        source.soon("SELECT pg_advisory_unlock(" + key + ")", row -> true);
        if (same) {
            throw Failure.refused("The source and the target are the same database, "
                    + source.endpoint().database() + ".");
        }
        if (source.facts().standby()
                && source.facts().databaseOid() == target.facts().databaseOid()
                && Survey.systemIdentifier(source).get().stream()
                        .anyMatch(Survey.systemIdentifier(target).get()::contains)) {
            throw Failure.refused("The source is a standby of the target, so they are the same database.");
        }
    }

    List<String> problems() {
        Session target = survey.target();
        String reader = survey.source().endpoint().user();
        String writer = target.endpoint().user();
        boolean mirrors = survey.request().mode().mirrors();
        List<String> problems = new ArrayList<>(survey.scope().unreadable(reader));
        if (targetFacts.standby()) {
            problems.add("The target is a standby, which cannot be written to.");
        } else if (!targetFacts.mayCreate()) {
            problems.add(
                    writer + " may not create the ledger's schema on the target. Run there: GRANT CREATE ON DATABASE "
                            + identifier(target.endpoint().database()) + " TO " + identifier(writer) + ";");
        }
        for (Relation table : survey.scope().tables()) {
            survey.targets()
                    .find(survey.scope().targetName(table))
                    .filter(copy -> copy.isTable() || !mirrors)
                    .flatMap(copy -> fault(copy, writer))
                    .ifPresent(problems::add);
        }
        if (survey.source().facts().standby()) {
            problems.addAll(unloggedTables());
        }
        List<Sequences.Pair> sequences = survey.sequences().get();
        problems.addAll(sequencesOutOfRange(sequences.stream()
                .filter(pair ->
                        !mirrors && pair.source().readable() && pair.target().isPresent())
                .toList()));
        for (Sequences.Pair pair : sequences) {
            if (!pair.source().readable()) {
                problems.add(reader + " may not read the sequence "
                        + pair.source().name() + " on the source. Grant it SELECT.");
            }
            pair.target()
                    .filter(sequence -> !sequence.owned())
                    .ifPresent(sequence ->
                            problems.add(writer + " does not own the sequence " + sequence.name() + " on the target."));
        }
        if (survey.request().selection().isWholeDatabase()) {
            LargeObjects.unreadable(survey.source()).ifPresent(problems::add);
            LargeObjects.unreadable(target).ifPresent(problems::add);
        }
        return problems;
    }

    private List<String> unloggedTables() {
        String heaps = Sql.oids(survey.pairs().stream()
                .flatMap(pair -> pair.source().heaps().stream())
                .map(Table.Heap::oid)
                .toList());
        return survey.source()
                .list(
                        "SELECT oid::regclass FROM pg_class WHERE relpersistence = 'u' AND oid = ANY (" + heaps + ")",
                        row -> row.getString(1)
                                + " is unlogged, so the source, a standby, has none of its rows. Use --exclude-data, or the primary.");
    }

    private List<String> sequencesOutOfRange(List<Sequences.Pair> pairs) {
        if (pairs.isEmpty()) {
            return List.of();
        }
        Map<Long, Sequences.Position> positions = Sequences.positions(
                survey.source(), pairs.stream().map(Sequences.Pair::source).toList());
        String wanted = pairs.stream()
                .map(pair -> ",(" + pair.target().orElseThrow().oid() + ", '"
                        + requireNonNull(positions.get(pair.source().oid())).last() + "')")
                .collect(joining());
        return survey.target()
                .texts(
                        "SELECT format('The source has come to %s in the sequence %s, past its limit on the target. Raise that with ALTER SEQUENCE.', last, seqrelid::regclass)"
                                + " FROM (VALUES (0::oid, 0::int8)" + wanted
                                + ") w(oid, last) JOIN pg_sequence ON seqrelid = w.oid WHERE CASE WHEN seqincrement > 0 THEN last > seqmax ELSE last < seqmin END");
    }

    private static Optional<String> fault(Relation copy, String writer) {
        if (!copy.isTable()) {
            return Optional.of(copy.name() + " is not a table on the target.");
        }
        if (copy.owned() && !copy.readable()) {
            return Optional.of(writer + " may not read " + copy.name()
                    + " on the target. Grant it SELECT, and USAGE on the schema.");
        }
        if (!copy.owned()) {
            return Optional.of(writer + " does not own " + copy.name()
                    + " on the target, and so cannot set its indexes and triggers aside.");
        }
        return copy.hidesRows()
                ? Optional.of("Row-level security is forced on " + copy.name()
                        + " on the target, which would hide rows from " + writer + ". Use a role with BYPASSRLS.")
                : Optional.empty();
    }
}
