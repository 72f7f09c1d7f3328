package etlbench.load;

import static etlbench.postgres.Sql.literal;
import static java.util.stream.Collectors.joining;

import etlbench.failure.Failure;
import etlbench.load.input.Input;
import etlbench.postgres.Crew;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.progress.Progress;
import etlbench.sink.Claims;
import etlbench.sink.Ledger;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One try at a load: its sessions, its lock, and the choice between filling, appending and overwriting. */
final class Attempt implements AutoCloseable {
    /** Below this, a load is over before setting indexes aside could pay. */
    private static final long SMALLEST_FILL_BYTES = 1 << 20;

    private final LoadRequest request;
    private final List<Input> inputs;
    private final Tally tally;
    private final Progress progress;
    private final Session control;
    private @Nullable Crew crew;

    Attempt(LoadRequest request, List<Input> inputs, Tally tally, Progress progress) {
        this.request = request;
        this.inputs = inputs;
        this.tally = tally;
        this.progress = progress;
        this.control = Session.open(request.target(), Side.TARGET);
    }

    Session control() {
        return control;
    }

    private static Ledger ledger(Collection<Target> targets) {
        return new Ledger(Ledger.LOAD
                + targets.stream()
                        .map(target -> target.name().toString())
                        .distinct()
                        .sorted()
                        .collect(joining(", ")));
    }

    /** @param careful see {@link Setting} */
    void run(Map<String, Target> byFrame, boolean careful) {
        Ledger ledger = ledger(byFrame.values());
        ledger.lock(control);
        Setting setting = Setting.of(request, inputs, control, byFrame, tally, careful);
        List<Target> targets = setting.targets();
        Failure.refuseIfAny(
                "Nothing was changed",
                new Claims(ledger)
                        .conflicts(
                                control,
                                Ledger.all(control),
                                targets.stream()
                                        .map(target -> target.name().sql())
                                        .toList()));
        boolean unfinished = ledger.exists(control);
        if (unfinished && !ledger.source(control).equals(Fill.oids(targets))) {
            // What it had set aside belonged to a table that has been dropped.
            ledger.drop(control);
            unfinished = false;
        }
        boolean fills = !careful
                && request.rejects().isEmpty()
                && targets.stream().allMatch(target -> target.movable() && !target.watched())
                && (unfinished || (isLarge() && targets.stream().allMatch(target -> target.isEmpty(control))));
        int threads = request.jobs().orElseGet(() -> Crew.defaultSize(control, control));
        Crew workers = connect(ledger, fills || unfinished || appendsSideBySide(targets) ? threads : 1);
        Fill fill = new Fill(setting, ledger, workers, progress);
        if (unfinished) {
            // Rows that others have added since are old rows, which only an overwrite of its own keeps until it
            // succeeds.
            fills &= fill.inspect() || !request.overwrite();
            if (!fills) {
                fill.undo();
            }
        }
        if (fills || !request.overwrite()) {
            targets.forEach(target -> setting.history(target).read(control, request.label()));
        }

        if (fills) {
            if (!unfinished) {
                fill.begin();
            }
            fill.run();
        } else {
            try (Rejects rejects = request.rejects().map(Rejects::new).orElse(null)) {

                if (request.overwrite()) {
                    new Append(setting, workers.target(), rejects, false)
                            .overwrite(Math.min(threads, Append.MOST_THREADS), ledger, careful || !isLarge(), progress);
                } else {
                    boolean apart = appendsSideBySide(targets);
                    Append.eachFileAlone(
                            setting,
                            apart ? workers.members() : workers.members().subList(0, 1),
                            apart ? threads : Math.min(threads, Append.MOST_THREADS),
                            rejects);
                }
            }
        }
        targets.forEach(target -> target.advanceSequences(control));
    }

    /** A trigger or an expression may read one of the other tables, and rejects are kept in order. */
    private boolean appendsSideBySide(List<Target> targets) {
        return targets.size() > 1
                && !request.overwrite()
                && request.rejects().isEmpty()
                && request.shape().assignments().isEmpty()
                && targets.stream().noneMatch(Target::watched);
    }

    private boolean isLarge() {
        return inputs.stream().mapToLong(Input::size).sum() >= SMALLEST_FILL_BYTES;
    }

    private Crew connect(Ledger ledger, int size) {
        Crew workers = new Crew(request.target(), size);
        crew = workers;
        workers.each(workers.members(), (any, member) -> {
            ledger.enlist(member.target());
            // For defaults and expressions, as in psql.
            member.target().execute("SET TimeZone = " + literal(control.facts().zone()));
        });
        return workers;
    }

    boolean hasLock() {
        return crew != null;
    }

    @Override
    public void close() {
        if (crew != null) {
            crew.close();
        }
        control.close();
    }
}
