package etlbench.copy;

import static java.util.stream.Collectors.toSet;

import etlbench.postgres.Relation;
import etlbench.schema.Definition;
import etlbench.schema.Dump;
import etlbench.schema.Roles;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The entries of a dump that cannot come: those of excluded tables, policies for absent roles, and all that need them. */
final class Exclusions {
    private final Set<Integer> blocked = new HashSet<>();

    Exclusions(Survey survey, Shortfall shortfall, Dump dump, Roles roles, List<String> notes, List<String> problems) {
        Set<Long> excluded =
                survey.scope().excluded().stream().map(Relation::oid).collect(toSet());
        List<Definition> candidates = dump.definitions().stream()
                .filter(definition -> shortfall.isOwed(dump, definition))
                .toList();
        // A view's real query may come after the views that read it, so one pass is not enough.
        for (int known = -1; known != blocked.size(); ) {
            known = blocked.size();
            for (Definition definition :
                    candidates.stream().filter(this::allows).toList()) {
                Definition whole = dump.whole(definition);
                boolean wanted = shortfall.isSelected(whole);
                Optional<Definition> lost = dump.needs(definition).stream()
                        .filter(need -> !allows(need))
                        .findFirst();
                if (whole.isRelation(excluded)) {
                    blocked.add(definition.id());
                } else if (lost.isPresent()) {
                    Definition subject = definition.isViewQuery() ? whole : definition;
                    blocked.addAll(List.of(definition.id(), subject.id()));
                    if (wanted && definition.isKind("TABLE", "POLICY")) {
                        problems.add("The " + definition + " needs the " + lost.get()
                                + ", which is excluded. Use --exclude-data instead.");
                    } else if (wanted && definition.catalog() != 0) {
                        notes.add("the " + subject + " was left behind, since it needs the " + dump.whole(lost.get()));
                    }
                } else if (definition.isKind("POLICY")
                        && !survey.request().keepAccess()
                        && !roles.exist(roles.namedBy(definition.address()))) {
                    blocked.add(definition.id());
                    if (wanted) {
                        notes.add("the " + definition + " was left behind, since the target lacks its roles");
                    }
                }
            }
        }
    }

    boolean allows(Definition definition) {
        return !blocked.contains(definition.id());
    }
}
