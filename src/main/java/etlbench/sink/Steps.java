package etlbench.sink;

import static java.util.stream.Collectors.joining;

import etlbench.postgres.Batches;
import etlbench.postgres.Crew;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.LockWaits;
import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.progress.Progress;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** The ledger's list of steps. A step leaves the list in the transaction that does it. */
public record Steps(Ledger ledger) {
    // A transaction keeps a lock on all that it touches, and a server has room for only a few thousand.
    private static final int STEPS_PER_TRANSACTION = 300;

    // Index expressions and checks may call functions that expect the user's search path.
    private static final String SETTINGS = "SET LOCAL synchronous_commit = off; SET LOCAL search_path TO DEFAULT";

    /** A step that the ledger holds. */
    public record Owed(long number, Step step) {}

    public void add(Session session, List<Step> steps) {
        if (!steps.isEmpty()) {
            session.defer("INSERT INTO " + ledger.schema() + ".step (phase, subject, sql, fallback, undo) VALUES "
                    + steps.stream()
                            .map(step -> Stream.of(
                                            step.phase().name(),
                                            step.subject(),
                                            step.sql(),
                                            step.fallback(),
                                            step.undo())
                                    .map(Sql::literal)
                                    .collect(joining(", ", "(", ")")))
                            .collect(joining(", ")));
        }
    }

    public List<Owed> owed(Session session, Step.Phase phase) {
        return owed(session, EnumSet.of(phase)).getOrDefault(phase, List.of());
    }

    /** Those of these phases that have steps, in order. */
    public Map<Step.Phase, List<Owed>> owed(Session session, Set<Step.Phase> phases) {
        Map<Step.Phase, List<Owed>> owed = new TreeMap<>();
        session.each(
                "SELECT number, phase, subject, sql, fallback, undo FROM " + ledger.schema()
                        + ".step WHERE phase = ANY ("
                        + Sql.texts(phases.stream().map(Step.Phase::name).toList()) + ") ORDER BY number",
                row -> {
                    Step.Phase phase = Step.Phase.valueOf(row.getString(2));
                    owed.computeIfAbsent(phase, key -> new ArrayList<>())
                            .add(new Owed(
                                    row.getLong(1),
                                    new Step(
                                            phase,
                                            row.getString(3),
                                            row.getString(4),
                                            row.getString(5),
                                            row.getString(6))));
                });
        return owed;
    }

    /** Runs the first steps of a phase in one transaction. */
    public void runSome(Session session, Step.Phase phase) {
        Batches.of(owed(session, phase), STEPS_PER_TRANSACTION).stream()
                .limit(1)
                .forEach(batch -> run(session, batch));
    }

    public void runAll(Session session, Step.Phase phase) {
        runAll(session, owed(session, phase));
    }

    private void runAll(Session session, List<Owed> owed) {
        Batches.of(owed, STEPS_PER_TRANSACTION).forEach(batch -> run(session, batch));
    }

    /** Puts back the indexes and keys. Those that lock each other out go one by one, and the others side by side. */
    public void restore(Crew crew, Progress progress) {
        restore(crew, EnumSet.range(Step.Phase.INDEX, Step.Phase.VALIDATE), progress);
    }

    public void restore(Crew crew, Set<Step.Phase> phases, Progress progress) {
        owed(crew.target(), phases).forEach((phase, owed) -> {
            if (phase == Step.Phase.INDEX || phase == Step.Phase.VALIDATE) {
                AtomicInteger started = new AtomicInteger();
                crew.each(owed, (member, next) -> {
                    progress.status((phase == Step.Phase.INDEX ? "Indexing: " : "Checking keys: ")
                            + started.incrementAndGet() + " of " + owed.size() + ", "
                            + next.step().subject());
                    run(member.target(), List.of(next));
                });
            } else {
                runAll(crew.target(), owed);
            }
        });
    }

    /** Does a step without its fallback, inside the session's transaction. Returns a line if someone else has done it. */
    public List<String> runStrictly(Session session, Owed owed) {
        session.defer(Session.USERS_SEARCH_PATH);
        List<String> notes = perform(session, owed.step().strict()).stream().toList();
        session.defer("SET LOCAL search_path = pg_catalog; " + removal(owed));
        return notes;
    }

    /** The statement that takes a step off the list. */
    public String removal(Owed owed) {
        return "DELETE FROM " + ledger.schema() + ".step WHERE number = " + owed.number();
    }

    private void run(Session session, List<Owed> batch) {
        LockWaits.transaction(session, () -> {
            session.defer(SETTINGS);
            ledger.note(session, perform(session, batch.stream().map(Owed::step).toList()));
            String numbers =
                    batch.stream().map(next -> Long.toString(next.number())).collect(joining(","));
            session.defer("""
                    DELETE FROM %1$s.step WHERE number IN (%2$s) AND undo IS NULL;
                    UPDATE %1$s.step SET phase = 'UNDO', sql = undo, fallback = NULL, undo = NULL WHERE number IN (%2$s);
                    SET LOCAL search_path = pg_catalog""".formatted(ledger.schema(), numbers));
        });
    }

    /** Does steps inside the session's transaction, and returns a line for each that had to fall back. */
    public static List<String> perform(Session session, List<Step> batch) {
        if (batch.size() > 1) {
            try {
                session.transaction(
                        () -> session.execute(batch.stream().map(Step::sql).collect(joining("\n;"))));
                return List.of();
            } catch (DatabaseFailure e) {
                // One at a time, they show which it was.
                if (e.isTransient() || e.isLockConflict() || session.isInFailedTransaction()) {
                    throw e;
                }
            }
        }
        return batch.stream().flatMap(next -> perform(session, next).stream()).toList();
    }

    private static Optional<String> perform(Session session, Step step) {
        String fallback = step.fallback();
        // Someone may have put back by hand what was set aside.
        boolean restores =
                step.phase().compareTo(Step.Phase.DEFINE) > 0 && step.phase().compareTo(Step.Phase.FINISH) < 0;
        try {
            if (fallback == null && !restores) {
                session.execute(step.sql());
            } else {
                session.transaction(() -> session.execute(step.sql()));
            }
            return Optional.empty();
        } catch (DatabaseFailure e) {
            if (e.isTransient() || e.isLockConflict() || session.isInFailedTransaction()) {
                throw e.during("Making " + step.subject());
            }
            if (restores && (e.is("42P07") || e.is("42710") || e.is("42P16") || e.is("55000"))) {
                return Optional.of(step.subject() + " stays as someone else has made it meanwhile");
            }
            if (fallback == null) {
                throw e.during("Making " + step.subject());
            }
            if (restores && e.is("42P01")) {
                // Its table has gone.
                return Optional.empty();
            }
            session.execute(fallback);
            return Optional.of(step.subject()
                    + (e.is("23503") && (step.phase() == Step.Phase.VALIDATE || !fallback.isEmpty())
                            ? " is NOT VALID, since it refers to rows that were left out"
                            : " was left behind: " + e.getMessage()));
        }
    }
}
