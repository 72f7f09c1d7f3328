package etlbench.copy;

import etlbench.postgres.Crew;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Session;
import etlbench.progress.Progress;
import etlbench.sink.Claims;
import etlbench.sink.CopyWriter;
import etlbench.sink.Destination;
import etlbench.sink.Ledger;
import etlbench.sink.SetAside;
import etlbench.verify.Comparison;
import etlbench.verify.Difference;
import etlbench.verify.Digests;
import etlbench.verify.HashedRows;
import etlbench.verify.TablePair;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/** Makes tables equal to the source's by sending only the rows that differ. It needs no key. */
record Repair(Survey survey, Crew crew, Ledger ledger, Digests digests, Loader loader, Gauge gauge, Progress progress) {
    // Above this share of the rows, a fresh copy with its indexes built afterwards is quicker.
    private static final double MOST_WORTH_REPAIRING = 0.4;
    private static final int HASHES_PER_STATEMENT = 250_000;

    // A table that publishes its deletes needs a replica identity for them.
    private static final String REFUSES_DELETES = """
            SELECT EXISTS (
                SELECT FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
                JOIN pg_publication_tables ON (schemaname, tablename) = (nspname, relname) JOIN pg_publication USING (pubname)
                WHERE c.oid = ?::oid AND pubdelete AND relreplident <> 'f' AND pg_get_replica_identity_index(c.oid) IS NULL)""";

    /**
     * @param differing whose digests have been read
     * @param filled whether all of a table's rows are the job's own
     */
    void run(List<Comparison> differing, Predicate<TablePair> filled) {
        if (differing.isEmpty()) {
            return;
        }
        // A delete would cascade, and fire triggers.
        new SetAside(ledger)
                .guards(
                        crew.target(),
                        differing.stream()
                                .map(comparison -> comparison.pair().copy().oid())
                                .toList(),
                        survey.completeHeaps());
        Queue<TablePair> beyondRepair = new ConcurrentLinkedQueue<>();
        gauge.begin(0);
        crew.each(differing, (member, comparison) -> {
            TablePair pair = comparison.pair();
            progress.status("Repairing: " + pair.targetName());
            if (!DatabaseFailure.during(
                    "Repairing " + pair.targetName(),
                    () -> member.read(
                            pair.source(), source -> mend(comparison, source, member.target(), filled.test(pair))))) {
                beyondRepair.add(pair);
            }
        });
        loader.load(List.copyOf(beyondRepair), beyondRepair, Set.of(), false);
    }

    /** Returns false if the table is better filled anew, range by range. */
    private boolean mend(Comparison comparison, Session source, Session target, boolean filled) {
        TablePair pair = comparison.pair();
        long rows = Math.max(
                digests.source(comparison).rows(), digests.target(comparison).rows());
        boolean replaceable =
                filled || (pair.condition().isEmpty() && pair.extraColumns().isEmpty());
        if (!replaceable
                || (!digests.target(comparison).sum().equals(Comparison.UNCASTABLE)
                        && !target.holds(REFUSES_DELETES, pair.copy().oid()))) {
            Difference difference = new Difference(comparison, source, target, rows);
            if (!replaceable
                    || !loader.splitter().isLarge(pair.source())
                    || difference.estimatedRows() <= MOST_WORTH_REPAIRING * rows) {
                exchange(comparison, difference, source, target);
                return true;
            }
        }
        progress.note("Much of " + pair.targetName() + " differs, so it is copied again.");
        if (!filled) {
            // The old rows are not the job's own, so they go only when the new ones are there.
            target.transaction(() -> {
                target.execute("TRUNCATE " + pair.copy().from());
                send(comparison, comparison.source(), source, target);
            });
        }
        return !filled;
    }

    /** Every delete comes before any insert, so that no key is ever there twice. */
    private void exchange(Comparison comparison, Difference difference, Session source, Session target) {
        LongStream.Builder stale = LongStream.builder();
        LongStream.Builder wanted = LongStream.builder();
        difference.visit(Integer.MAX_VALUE, (hash, inSource, inTarget) -> {
            if (inTarget > 0) {
                stale.add(hash);
            }
            if (inSource > 0) {
                wanted.add(hash);
            }
        });
        target.transaction(() -> {
            target.execute(comparison.target().settings());
            inBatches(
                    stale,
                    hashes -> target.execute(
                            "DELETE FROM " + comparison.target().among(hashes).from()));
            inBatches(wanted, hashes -> send(comparison, comparison.source().among(hashes), source, target));
            new Claims(ledger)
                    .repaired(
                            target,
                            comparison.pair().targetName(),
                            digests.source(comparison).rows());
        });
    }

    private void send(Comparison comparison, HashedRows rows, Session source, Session target) {
        Destination destination =
                Route.of(comparison.pair(), Route.needsRawText(source, target)).destination();
        target.execute("SET LOCAL search_path TO DEFAULT");
        rows.reading(
                source,
                () -> CopyWriter.write(
                        target, destination, CopyReader.of(source, destination, rows.from())::transferAll, gauge));
    }

    private static void inBatches(LongStream.Builder builder, Consumer<long[]> work) {
        long[] hashes = builder.build().toArray();
        for (int start = 0; start < hashes.length; start += HASHES_PER_STATEMENT) {
            work.accept(Arrays.copyOfRange(hashes, start, Math.min(hashes.length, start + HASHES_PER_STATEMENT)));
        }
    }
}
