package etlbench.copy;

import static etlbench.postgres.Sql.identifier;
import static etlbench.postgres.Sql.literal;
import static java.util.stream.Collectors.toSet;

import etlbench.schema.DefinitionDifference;
import etlbench.schema.Definitions;
import etlbench.schema.Definitions.Entry;
import etlbench.schema.Definitions.Part;
import etlbench.schema.Grants;
import etlbench.schema.Handover;
import etlbench.schema.Identities.Identity;
import etlbench.schema.ObjectGraph.Node;
import etlbench.sink.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Who may use the target's objects that are dropped and made anew. */
final class RemadeAccess {
    private final Survey survey;
    private final Drops drops;
    private final List<Node> remade;

    RemadeAccess(Survey survey, Drops drops) {
        this.survey = survey;
        this.drops = drops;
        this.remade = drops.replaced().stream()
                .filter(node -> (node.isWhole() && !node.isType("default acl")) || node.isType("sequence"))
                .filter(drops::comesBack)
                .toList();
    }

    /** With {@code --no-owner}, the steps that give them back the target's owners and grants. */
    List<Step> steps() {
        if (survey.request().keepAccess() || remade.isEmpty()) {
            return List.of();
        }
        Handover handover = new Handover(survey.target());
        List<Step> steps = new ArrayList<>();
        for (Entry entry : definitions().entries()) {
            if (entry.part() == Part.OWNER && entry.name().isEmpty()) {
                Identity object = entry.object();
                String sql = "ALTER " + object.sql() + " OWNER TO " + identifier(entry.text()) + ";";
                steps.add(step("owner", object, handover.lendingCreate(sql, object.schema(), entry.text())));
            }
        }
        for (Node node : remade) {
            String sql = Grants.restoring(
                    survey.target(),
                    node.address(),
                    handover.defaultGrantees(),
                    column -> drops.keepsColumn(node, column));
            if (!sql.isEmpty()) {
                steps.add(step("grants", node.identity(), node.isWhole() ? sql : ifPresent(node.identity(), sql)));
            }
        }
        return steps;
    }

    /** Under {@code --into}, the new table's sequence may have another name. */
    private static String ifPresent(Identity sequence, String sql) {
        return "DO "
                + literal("BEGIN IF to_regclass(" + literal(sequence.name()) + ") IS NOT NULL THEN " + sql
                        + " END IF; END");
    }

    private static Step step(String property, Identity object, String sql) {
        Step.Phase phase = object.type().equals("event trigger") ? Step.Phase.EVENT_TRIGGER : Step.Phase.FINISH;
        return new Step(phase, "the " + property + " of " + object, Phases.settings(phase) + sql);
    }

    /** For a copy that is no mirror, and so must not let anyone see more rows than before. */
    List<String> problems() {
        Set<String> keys = remade.stream().map(node -> node.identity().key()).collect(toSet());
        Set<String> secured = definitions().entries().stream()
                .filter(entry -> entry.part() == Part.ROW_SECURITY)
                .map(entry -> entry.object().key())
                .collect(toSet());
        List<String> problems = new ArrayList<>();
        for (DefinitionDifference difference : survey.definitions().get().against(survey.target())) {
            Identity object = difference.object();
            boolean aboutRows = difference.part() == Part.ROW_SECURITY || difference.part() == Part.POLICY;
            String start = object.name() + " would be made anew with the source's ";
            if (aboutRows && secured.contains(object.key())) {
                problems.add(start + "row-level security, which differs from the target's. Alter the table, or let"
                        + " --mirror do that.");
            } else if (keys.contains(object.key()) && addsGrants(difference)) {
                problems.add(start + "grants, which open it to more roles. --no-owner keeps the target's, and --mirror"
                        + " takes the source's.");
            }
        }
        return problems;
    }

    private static boolean addsGrants(DefinitionDifference difference) {
        return difference.part() == Part.GRANT && !grants(difference.target()).containsAll(grants(difference.source()));
    }

    private static List<String> grants(Optional<Entry> entry) {
        return entry.stream()
                .flatMap(found -> Stream.of(found.text().split("; ")))
                .filter(grant -> !grant.endsWith(" to the owner"))
                .toList();
    }

    private Definitions definitions() {
        return Definitions.of(
                survey.target(),
                remade.stream().filter(Node::isWhole).map(Node::identity).toList());
    }
}
