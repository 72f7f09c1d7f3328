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
import etlbench.verify.TablePair;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/** Makes tables equal to the source's by sending only the rows that differ. It needs no key. */
record Repair(Survey survey, Crew crew, Ledger ledger, Digests digests, Loader loader, Gauge gauge, Progress progress) {
    // Above this share of the rows, a fresh copy with its indexes built afterwards is quicker.
    private static final double MOST_WORTH_REPAIRING = 0.4;
    private static final int HASHES_PER_STATEMENT = 250_000;

    /**
     * @param differing whose digests have been read
     * @param mayEmpty whether a table holds nothing that the source could not give it again
     */
    void run(List<Comparison> differing, Predicate<TablePair> mayEmpty) {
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
                            pair.source(), source -> mend(comparison, source, member.target(), mayEmpty.test(pair))))) {
                progress.note("Much of " + pair.targetName() + " differs, so it is copied again.");
                beyondRepair.add(pair);
            }
        });
        loader.load(List.copyOf(beyondRepair), beyondRepair, false);
    }

    private boolean mend(Comparison comparison, Session source, Session target, boolean mayEmpty) {
        long sourceRows = digests.source(comparison).rows();
        long rows = Math.max(sourceRows, digests.target(comparison).rows());
        if (mayEmpty && digests.target(comparison).sum().equals(Comparison.UNCASTABLE)) {
            return false;
        }
        Difference difference = new Difference(comparison, source, target, rows);
        if (mayEmpty
                && loader.splitter().isLarge(comparison.pair().source())
                && difference.estimatedRows() > MOST_WORTH_REPAIRING * rows) {
            return false;
        }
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
        Destination destination =
                Route.of(comparison.pair(), Route.needsRawText(source, target)).destination();
        // Every delete comes before any insert, so that no key is ever there twice.
        target.transaction(() -> {
            target.execute(comparison.target().settings());
            inBatches(
                    stale,
                    hashes -> target.execute(
                            "DELETE FROM " + comparison.target().among(hashes).from()));
            target.execute("SET LOCAL search_path TO DEFAULT");
            inBatches(
                    wanted,
                    hashes -> comparison
                            .source()
                            .reading(
                                    source,
                                    () -> CopyWriter.write(
                                            target,
                                            destination,
                                            CopyReader.of(
                                                    source,
                                                    destination,
                                                    comparison
                                                            .source()
                                                            .among(hashes)
                                                            .from())::transferAll,
                                            gauge)));
            new Claims(ledger).repaired(target, destination.table(), sourceRows);
        });
        return true;
    }

    private static void inBatches(LongStream.Builder builder, Consumer<long[]> work) {
        long[] hashes = builder.build().toArray();
        for (int start = 0; start < hashes.length; start += HASHES_PER_STATEMENT) {
            work.accept(Arrays.copyOfRange(hashes, start, Math.min(hashes.length, start + HASHES_PER_STATEMENT)));
        }
    }
}
