package etlbench.copy;

import etlbench.postgres.Crew;
import etlbench.postgres.ReplicaRole;
import etlbench.postgres.Session;
import java.util.List;
import java.util.function.Supplier;

/**
 * The target's event triggers, which see a copy's own DDL and may write to the user's tables.
 *
 * @param silenced whether the copy's sessions take the replica role, to keep the ordinary ones from firing
 * @param firing those that fire all the same
 */
public record EventTriggers(boolean silenced, List<String> firing) {
    private static final String ENABLED =
            "SELECT quote_ident(evtname) FROM pg_event_trigger WHERE evtenabled IN (%s) AND evtevent <> 'login' ORDER BY 1";

    static EventTriggers of(Session target) {
        Supplier<List<String>> forReplicas = target.soon(ENABLED.formatted("'A', 'R'"), row -> row.getString(1));
        List<String> ordinarily = target.texts(ENABLED.formatted("'A', 'O'"));
        boolean silenced = !forReplicas.get().containsAll(ordinarily)
                && target.reading("", () -> ReplicaRole.setLocally(target, true));
        return new EventTriggers(silenced, silenced ? forReplicas.get() : ordinarily);
    }

    List<String> notes() {
        return firing.stream()
                .map(name -> "the event trigger " + name
                        + " fires for the copy's own DDL, so all the tables are compared again at the end")
                .toList();
    }

    /** For a failure that their writes may have caused. Empty if none fires. */
    String advice() {
        return firing.isEmpty()
                ? ""
                : "\nThese event triggers of the target fire for the copy's own DDL: " + String.join(", ", firing)
                        + ". If they write to a selected table, leave its rows out with --exclude-data.";
    }

    void silence(Crew crew) {
        crew.members().stream().filter(member -> silenced).forEach(member -> ReplicaRole.enter(member.target()));
    }

    /** For writing rows, which the keys that are in place must check. */
    void withOrdinaryRole(Crew crew, Runnable work) {
        crew.members().stream().filter(member -> silenced).forEach(member -> ReplicaRole.leave(member.target()));
        work.run();
        silence(crew);
    }
}
