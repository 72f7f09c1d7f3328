package etlbench.copy;

import etlbench.failure.Failure;
import etlbench.postgres.Crew;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.LockWaits;
import etlbench.postgres.Session;
import etlbench.postgres.TableName;
import etlbench.progress.Progress;
import etlbench.sink.Destination;
import etlbench.sink.Step;
import etlbench.sync.ChangeApplier;
import etlbench.sync.ChangeFinder;
import etlbench.sync.IncomingRows;
import etlbench.sync.Scratch;
import etlbench.sync.TableChange;
import etlbench.verify.Comparison;
import etlbench.verify.Digest;
import etlbench.verify.TablePair;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Makes tables equal to the source's where they are, inside the copy's final transaction. */
final class InPlaceChanges {
    private final Survey survey;
    private final Session target;
    private final Supplier<Scratch> scratch;
    private final Gauge gauge;
    private final Progress progress;
    private final ChangeFinder finder;
    private final List<TableChange> found = new ArrayList<>();
    private final List<IncomingRows> incoming = new ArrayList<>();
    private final List<Step> owedChecks = new ArrayList<>();
    // Other sessions then go on using their own rows until the change is applied.
    private final boolean sharesTables;

    InPlaceChanges(Survey survey, Crew crew, Supplier<Scratch> scratch, Gauge gauge, Progress progress) {
        this.survey = survey;
        this.target = crew.target();
        this.scratch = scratch;
        this.gauge = gauge;
        this.progress = progress;
        this.finder = new ChangeFinder(crew, survey.hash(), progress);
        this.sharesTables = survey.request().selection().where().isPresent();
    }

    /** Finds what differs, brings the source's rows over, and leaves the tables locked against other writers. */
    void prepare(List<TablePair> pairs) {
        if (pairs.isEmpty()) {
            return;
        }
        List<String> tables = pairs.stream().map(pair -> pair.copy().from()).toList();
        if (!sharesTables) {
            LockWaits.lock(target, tables, LockWaits.Mode.WRITERS);
        }
        fetch(finder.find(pairs.stream().map(this::comparison).toList()));
        if (sharesTables) {
            progress.status("Locking the tables");
            LockWaits.retrying(target, () -> {
                LockWaits.lock(target, tables, LockWaits.Mode.WRITERS);
                return true;
            });
        }
    }

    /** Adds tables that this transaction has made or altered, and so has locked. */
    void add(List<TablePair> pairs) {
        fetch(pairs.stream().map(pair -> finder.whole(comparison(pair), target)).toList());
    }

    private Comparison comparison(TablePair pair) {
        return survey.comparison(pair, survey.request().mode() != CopyRequest.Mode.REFUSE);
    }

    private void fetch(List<TableChange> changes) {
        found.addAll(changes);
        List<TableChange> due =
                changes.stream().filter(change -> !change.isEmpty()).toList();
        LockRoom room = new LockRoom();
        for (TableChange change : due) {
            room.write(change.pair().copy());
            if (survey.request().mode() == CopyRequest.Mode.REFUSE
                    && change.found().rows() > 0) {
                throw RowGuards.rowsAppeared(change.pair().targetName());
            }
        }
        room.problem(target).ifPresent(problem -> {
            throw Failure.failed(problem);
        });
        gauge.begin(0);
        for (TableChange change : due) {
            Destination route = Route.of(change.pair(), Route.needsRawText(survey.source(), target))
                    .destination();
            IncomingRows.Sender sender = (rows, planning, destination) ->
                    Repair.send(rows, planning, survey.source(), route, target, destination, gauge);
            incoming.add(DatabaseFailure.during(
                    "Copying " + change.pair().source().name(),
                    () -> IncomingRows.fetch(change, incoming.size(), route, scratch.get(), sender)));
        }
    }

    /** Applies the changes and proves them. Returns those that changed a row. */
    List<TableChange> apply(Collection<Long> completeHeaps) {
        try {
            target.transaction(() -> applyAndProve(completeHeaps));
        } catch (Failure e) {
            boolean lost = e instanceof DatabaseFailure failure && (failure.isTransient() || failure.isLockConflict());
            if (sharesTables && !lost && !differing(TableChange::found).isEmpty()) {
                throw changedMeanwhile();
            }
            throw e;
        }
        return incoming.stream().map(IncomingRows::change).toList();
    }

    /** What is left to do once the other tables have their rows too. */
    List<Step> owedChecks() {
        return owedChecks;
    }

    private void applyAndProve(Collection<Long> completeHeaps) {
        List<TableName> unequal = List.of();
        if (!incoming.isEmpty()) {
            ChangeApplier applier = new ChangeApplier(scratch.get(), incoming, Set.copyOf(completeHeaps), progress);
            if (!applier.apply()) {
                throw sharesTables
                        ? changedMeanwhile()
                        : Failure.failed("The target's rows changed while the copy had them locked.");
            }
            owedChecks.addAll(applier.owedChecks());
            unequal = sharesTables ? unequal : applier.unequalTables();
        }
        // Others were free to change the selected rows until the lock, so only a fresh look proves them.
        RowGuards.requireEqual(sharesTables ? differing(TableChange::wanted) : unequal);
    }

    private List<TableName> differing(Function<TableChange, Digest> expected) {
        return found.stream()
                .filter(change -> !change.comparison().digestOfTarget(target).equals(expected.apply(change)))
                .map(change -> change.pair().targetName())
                .toList();
    }

    /** As a serialization failure, which is tried again. */
    private DatabaseFailure changedMeanwhile() {
        return DatabaseFailure.of(
                target.endpoint(),
                new SQLException("Another session has changed selected rows since they were compared.", "40001"));
    }
}
