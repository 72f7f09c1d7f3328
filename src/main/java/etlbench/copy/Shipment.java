package etlbench.copy;

import etlbench.failure.Failure;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Endpoints;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.postgres.SnapshotReader;
import etlbench.postgres.Table;
import etlbench.progress.Progress;
import etlbench.sink.Invitation;
import etlbench.sink.Ledger;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Bundles for another machine, with all that it needs to send them. Delivering one twice does no harm: a delivery passes
 * over the pieces that the ledger has, and the ledger lets only one of two that race commit.
 */
record Shipment(Passage passage, List<Bundle> bundles) implements Fleet.Errand<Shipment.Receipt> {
    private static final int MOST_TRIES_IN_VAIN = 3;

    /**
     * The way into one attempt at a copy.
     *
     * @param bytesPerSecond this shipment's share of the user's rate
     */
    record Passage(
            Endpoints endpoints,
            String snapshot,
            Invitation invitation,
            @Nullable Long bytesPerSecond) implements Serializable {}

    /** How a delivery ended. */
    sealed interface Receipt extends Serializable {}

    /** Everything is in the target, through this delivery or others. */
    static final class Delivered implements Receipt {
        long pieces;
        long rows;
        long decodedRows;
        long bytes;
    }

    /** Nothing was sent, since only the holder of the snapshot can read a table for now. */
    record Blocked() implements Receipt {}

    /** It comes back as a value, since a fleet would take an exception for a fault of the machine and try another. */
    record Failed(Failure failure) implements Receipt {}

    long bytes() {
        return bundles.stream().mapToLong(Bundle::bytes).sum();
    }

    List<Table> tables() {
        return bundles.stream().flatMap(bundle -> bundle.tables().stream()).toList();
    }

    @Override
    public Receipt run() {
        long mostPieces = 0;
        int triesInVain = 0;
        while (true) {
            Delivered delivered = new Delivered();
            try (Session target = Session.open(passage.endpoints().target(), Side.TARGET);
                    Session source = Session.open(passage.endpoints().source(), Side.SOURCE)) {
                passage.invitation().accept(target);
                SnapshotReader reader = new SnapshotReader(source);
                reader.join(passage.snapshot());
                return reader.lock(tables()) ? send(source, target, delivered) : new Blocked();
            } catch (Failure e) {
                triesInVain = delivered.pieces > mostPieces ? 0 : triesInVain + 1;
                mostPieces = Math.max(mostPieces, delivered.pieces);
                // A duplicate may only mean that another delivery got there first, which the next try will see.
                boolean hopeful =
                        e instanceof DatabaseFailure failure && (failure.isTransient() || failure.isDuplicate());
                if (!hopeful || triesInVain == MOST_TRIES_IN_VAIN) {
                    return new Failed(e);
                }
            }
        }
    }

    /** Sends what the ledger lacks, and adds everything up in {@code delivered} as it goes. */
    Delivered send(Session source, Session target, Delivered delivered) {
        Long rate = passage.bytesPerSecond();
        for (Bundle bundle : bundles) {
            List<Range> unsent = new ArrayList<>();
            bundle.ranges().forEach(range -> unsent(range, target, delivered).ifPresent(unsent::add));
            if (!unsent.isEmpty()) {
                Gauge gauge = new Gauge(Progress.SILENT, rate == null ? OptionalLong.empty() : OptionalLong.of(rate));
                new Bundle(unsent, bundle.ledger(), bundle.resumed()).send(source, target, gauge);
                delivered.pieces += unsent.size();
                delivered.rows += gauge.rows();
                delivered.decodedRows += gauge.decodedRows();
                delivered.bytes += gauge.bytes();
            }
        }
        return delivered;
    }

    private Optional<Range> unsent(Range range, Session target, Delivered delivered) {
        Optional<Range> rest = Optional.of(range);
        while (rest.isPresent()) {
            Optional<Ledger.Entry> entry = passage.invitation()
                    .ledger()
                    .find(
                            target,
                            range.route().destination().table(),
                            rest.get().whole());
            if (entry.isEmpty()) {
                return rest;
            }
            delivered.pieces++;
            delivered.rows += entry.get().rows();
            rest = rest.get().after(entry.get().piece());
        }
        // What another delivery sent is not on record, so the size on the source's disk stands in for it.
        delivered.bytes += range.bytes();
        return rest;
    }
}
