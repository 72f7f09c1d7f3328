package etlbench.copy;

import etlbench.failure.Failure;
import etlbench.postgres.Crew;
import etlbench.postgres.Endpoints;
import etlbench.postgres.Threads;
import etlbench.progress.Progress;
import etlbench.progress.Units;
import etlbench.sink.Invitation;
import etlbench.sink.Ledger;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** Has a fleet carry the ranges, a bounded number of shipments at a time, since each takes a connection to both servers. */
record Dispatcher(Fleet fleet, CopyRequest request, Crew crew, Ledger ledger, Gauge gauge, Progress progress)
        implements Carrier {
    // Large enough that connecting costs nothing, and small enough that progress shows every few seconds.
    private static final long LARGEST_SHIPMENT = 512 << 20;

    /** An empty shipment shows whether the fleet's machines reach the same two servers. */
    @Override
    public void check() {
        // The source was asked before the driver's own workers connected, and the target afterwards.
        long free = Math.min(
                crew.holder().facts().freeConnections() - crew.members().size(),
                crew.target().facts().freeConnections());
        if (request.jobs().orElse(0) > free) {
            throw Failure.refused(
                    "With --spark, each job takes two connections to each server, and there is no room for that. Pass --jobs "
                            + Math.max(1, (free + crew.members().size()) / 2 - 1) + " or fewer.");
        }
        progress.status("Waiting for an executor");
        inviting(1, this::probe);
    }

    private void probe(Shipment.Passage passage) {
        Shipment.Receipt receipt;
        try {
            receipt = fleet.run("Connecting to both servers", new Shipment(passage, List.of()));
        } catch (Failure e) {
            throw Failure.refused(e.getMessage(), e);
        }
        if (receipt instanceof Shipment.Failed failed) {
            throw Failure.refused(
                    "An executor cannot join the copy. " + failed.failure().getMessage()
                            + "\nHost names and certificate files must mean the same on every executor as they do here.",
                    failed.failure());
        }
    }

    @Override
    public void carry(List<Bundle> bundles) {
        int atOnce = request.jobs().orElseGet(this::defaultAtOnce);
        progress.status("Copying: the first shipments are under way");
        List<Shipment> blocked = new CopyOnWriteArrayList<>();
        inviting(
                atOnce,
                passage -> Threads.each(
                        atOnce,
                        pack(bundles, passage, atOnce),
                        (thread, shipment) -> dispatch(shipment, blocked),
                        fleet::cancel));
        for (Shipment shipment : blocked) {
            count(shipment, shipment.send(crew.holder(), crew.target(), new Shipment.Delivered()));
        }
    }

    private int defaultAtOnce() {
        int share = Crew.connectionShare(crew.holder(), crew.target());
        // Shipments that wait make a fleet grow, but their shares of a rate would go unused.
        return fleet.mayGrow() && request.bytesPerSecond().isEmpty() ? share : Math.min(share, fleet.slots());
    }

    /** Opens the way for so many shipments at a time. A lost session of our own is the cause of whatever they saw. */
    private void inviting(int atOnce, Consumer<Shipment.Passage> work) {
        OptionalLong rate = request.bytesPerSecond();
        Invitation invitation = Invitation.issue(ledger, crew.target());
        try {
            work.accept(new Shipment.Passage(
                    new Endpoints(crew.holder().endpoint(), crew.target().endpoint()),
                    crew.snapshot(),
                    invitation,
                    rate.isEmpty() ? null : Math.max(1, rate.getAsLong() / atOnce)));
        } finally {
            // A task that lost a race, or whose machine hangs, may still hold locks.
            invitation.withdraw(crew.target());
            crew.requireSnapshot();
        }
    }

    private void dispatch(Shipment shipment, List<Shipment> blocked) {
        String title = "Copying " + Units.bytes((double) shipment.bytes()) + ", starting in "
                + shipment.tables().get(0).name();
        Shipment.Receipt receipt = fleet.run(title, shipment);
        if (receipt instanceof Shipment.Delivered delivered) {
            count(shipment, delivered);
        } else if (receipt instanceof Shipment.Failed failed) {
            throw failed.failure();
        } else {
            blocked.add(shipment);
        }
    }

    private void count(Shipment shipment, Shipment.Delivered delivered) {
        gauge.decoded(delivered.decodedRows);
        gauge.finished(shipment.bytes(), delivered.bytes);
        gauge.count(delivered.rows, delivered.bytes);
    }

    /** Shipments shrink as the work runs out, so that the executors end together. */
    private static List<Shipment> pack(List<Bundle> bundles, Shipment.Passage passage, int atOnce) {
        long left = bundles.stream().mapToLong(Bundle::bytes).sum();
        List<Shipment> shipments = new ArrayList<>();
        for (Iterator<Bundle> next = bundles.iterator(); next.hasNext(); ) {
            long leave = left - Math.min(LARGEST_SHIPMENT, left / (2L * atOnce));
            List<Bundle> packed = new ArrayList<>();
            do {
                Bundle bundle = next.next();
                packed.add(bundle);
                left -= bundle.bytes();
            } while (next.hasNext() && left >= leave);
            shipments.add(new Shipment(passage, packed));
        }
        return shipments;
    }
}
