package etlbench.copy;

import etlbench.postgres.Session;
import etlbench.schema.Definition;
import etlbench.schema.Dump;
import etlbench.sink.Step.Phase;
import java.util.HashMap;
import java.util.Map;

/**
 * When each entry of the dump runs. Under a ledger nearly all come before the rows, and what is in the rows' way is then
 * set aside. In one transaction nothing is set aside, so that must wait until the rows are there.
 */
final class Phases {
    // These would lock the copy out of its own tables, so they wait for the end.
    private static final String[] LATE = {"ACL", "DEFAULT ACL", "POLICY", "ROW SECURITY"};

    private final Dump dump;
    private final Shortfall shortfall;
    private final boolean atomic;
    private final Map<Integer, Phase> afterRows = new HashMap<>();

    Phases(Dump dump, Shortfall shortfall, boolean atomic) {
        this.dump = dump;
        this.shortfall = shortfall;
        this.atomic = atomic;
    }

    /** What a step begins with. Indexes and checks are tried on rows, by functions that may expect the user's search path. */
    static String settings(Phase phase) {
        return phase == Phase.INDEX || phase == Phase.CONSTRAINT || phase == Phase.ATTACH
                ? Session.USERS_SEARCH_PATH + ";\n"
                : Dump.SETTINGS;
    }

    /** Entries must be asked about in the dump's order, since each waits for those that it needs. */
    Phase of(Definition definition, boolean optional) {
        Definition whole = dump.whole(definition);
        if (whole.isKind("EVENT TRIGGER")) {
            return Phase.EVENT_TRIGGER;
        }
        boolean commentOnPolicy = definition.name().startsWith("POLICY ");
        // The rows need not meet a domain's check that is NOT VALID.
        boolean partOfDomain = whole.isKind("DOMAIN") && !definition.equals(whole);
        if (optional || definition.isKind(LATE) || commentOnPolicy || partOfDomain) {
            return Phase.FINISH;
        }
        if (!atomic) {
            return Phase.DEFINE;
        }
        Phase phase = definition.needs().stream()
                .map(need -> afterRows.getOrDefault(need, Phase.DEFINE))
                .reduce(earliest(definition, whole), (one, other) -> one.compareTo(other) > 0 ? one : other);
        afterRows.put(definition.id(), phase);
        return phase;
    }

    private Phase earliest(Definition definition, Definition whole) {
        // A table that stays still holds its old rows, which may break what is added.
        boolean stays = !shortfall.isLacking(whole);
        return switch (definition.kind()) {
            case "INDEX" -> stays ? Phase.INDEX : Phase.DEFINE;
            case "CONSTRAINT" -> stays ? Phase.CONSTRAINT : Phase.DEFINE;
            case "CHECK CONSTRAINT" -> Phase.CONSTRAINT;
            case "TABLE ATTACH", "INDEX ATTACH" ->
                stays || shortfall.hasExistingParent(whole) ? Phase.ATTACH : Phase.DEFINE;
            case "FK CONSTRAINT" -> Phase.FOREIGN_KEY;
            case "TRIGGER" -> Phase.ENABLE;
            case "RULE" -> definition.isViewQuery() ? Phase.DEFINE : Phase.ENABLE;
            default -> Phase.DEFINE;
        };
    }
}
