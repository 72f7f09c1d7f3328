package etlbench.load;

import static java.util.stream.Collectors.joining;

import etlbench.failure.Failure;
import etlbench.format.Headings;
import etlbench.load.input.Downloads;
import etlbench.load.input.Input;
import etlbench.load.input.Inputs;
import etlbench.load.input.Part;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Names;
import etlbench.postgres.Retries;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.progress.Progress;
import etlbench.progress.Units;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Files into tables. Each record arrives once, however often it is stopped and run again. */
public final class Load {
    private final LoadRequest request;
    private final Progress progress;
    private final Tally tally;
    private final List<Target> created = new ArrayList<>();

    public Load(LoadRequest request, Progress progress) {
        this.request = request;
        this.progress = progress;
        this.tally = new Tally(progress);
    }

    public LoadSummary run() {
        try (Inputs inputs = new Inputs()) {
            request.inputs().forEach(inputs::add);
            request.rejects().ifPresent(inputs::remove);
            if (request.table().isPresent()) {
                persist(
                        inputs.all(),
                        session ->
                                Map.of("", target(session, request.table().get(), table -> table.from(inputs.all()))));
            } else {
                loadFrames(inputs.all());
            }
        }
        created.forEach(target -> tally.note("created " + target.name() + " ("
                + target.table().columns().stream()
                        .map(column -> column.name() + " " + column.type())
                        .collect(joining(", "))
                + ")"));
        return tally.summary();
    }

    /** Each file has tables of its own, so each is a load of its own. */
    private void loadFrames(List<Input> inputs) {
        if (request.overwrite() && inputs.size() > 1) {
            throw Failure.refused(
                    "Without --table, --overwrite takes one file: a second would replace the rows of the first.");
        }
        try (Downloads downloads = new Downloads(inputs)) {
            for (Input input : inputs) {
                Path file = downloads.next();
                List<Part> frames = request.parts(input, file);
                persist(List.of(new Input.Local(input.name(), file, input.address())), session -> {
                    Map<String, Target> byFrame = new LinkedHashMap<>();
                    for (Part frame : frames) {
                        String name = Names.find(session, frame.member()).isPresent()
                                ? frame.member()
                                : Headings.plain(frame.member());
                        byFrame.put(frame.member(), target(session, name, table -> table.from(frame)));
                    }
                    return byFrame;
                });
            }
        }
    }

    private Target target(Session session, String name, UnaryOperator<NewTable> reading) {
        return Target.find(session, name).orElseGet(() -> {
            Target target = reading.apply(new NewTable(request, progress)).create(session, name);
            created.add(target);
            return target;
        });
    }

    private void persist(List<Input> inputs, Function<Session, Map<String, Target>> tables) {
        Retries retries = new Retries(progress);
        Map<String, Target> targets = Map.of();
        boolean careful = false;
        boolean underWay = false;
        while (true) {
            long stepsBefore = tally.steps();
            Attempt attempt = null;
            try (Attempt opened = new Attempt(request, inputs, tally, progress)) {
                attempt = opened;
                targets = tables.apply(attempt.control());
                attempt.run(targets, careful);
                return;
            } catch (Failure e) {
                underWay |= attempt != null && attempt.hasLock();
                if (underWay && !careful && e instanceof DatabaseFailure broken && broken.isAboutRows()) {
                    progress.note(Delivery.reason(broken) + " Loading again more slowly, to find the record.");
                    careful = true;
                } else if (!retries.waitAfter(e, underWay, tally.steps() > stepsBefore)) {
                    throw stopped(e, targets.values());
                }
            }
        }
    }

    /** Says what the tables hold now, and how to finish. */
    private Failure stopped(Failure cause, Collection<Target> targets) {
        LoadSummary summary = tally.summary();
        boolean refused =
                cause.category() == Failure.Category.REFUSED && summary.loaded().isEmpty();
        if (cause instanceof DatabaseFailure database && !database.isAboutRows()) {
            return refused || targets.isEmpty()
                    ? cause
                    : Failure.failed(
                            cause.getMessage()
                                    + "\nThe load is unfinished. The same command continues it, and doubles no row.",
                            cause);
        }
        // Another load that has the lock is about to use the table.
        if (!(cause.getCause() instanceof DatabaseFailure lock && lock.is("55P03"))) {
            dropCreated();
        }
        if (refused) {
            return cause;
        }
        String tables = targets.stream()
                .map(target -> target.name().toString())
                .distinct()
                .collect(joining(", "));
        String state = summary.loaded().isEmpty()
                ? "Nothing was loaded" + (request.overwrite() ? ", and the old rows stay." : ".")
                : request.table().isEmpty()
                        ? "These are loaded whole, and nothing of the others: "
                                + summary.loaded().stream()
                                        .map(LoadSummary.Entry::name)
                                        .collect(joining(", ")) + "."
                        : tables + " has the " + Units.count(summary.rows(), "row") + " of the "
                                + Units.count(summary.loaded().size(), "file")
                                + " before it, and none of this one or of those after it.";
        return Failure.failed(
                (cause instanceof DatabaseFailure database ? Delivery.reason(database) : cause.getMessage()) + "\n"
                        + state
                        + " Once the cause is mended, run the same command: it skips what is loaded."
                        + (cause instanceof BadRecord.Stop ? " Or add --rejects FILE to load the good records." : ""),
                cause);
    }

    /** A table that got no rows may have the wrong types for the next try. */
    private void dropCreated() {
        if (created.isEmpty() || Session.areAborted()) {
            return;
        }
        try (Session session = Session.open(request.target(), Side.TARGET)) {
            for (Target target : created) {
                session.transaction(() -> {
                    session.execute("LOCK TABLE " + target.name().sql());
                    if (target.isEmpty(session)) {
                        session.execute("DROP TABLE " + target.name().sql());
                    }
                });
            }
        } catch (DatabaseFailure e) {
            // It stays, empty. The failure that led here matters more.
        }
    }
}
