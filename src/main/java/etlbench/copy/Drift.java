package etlbench.copy;

import etlbench.postgres.Names;
import etlbench.postgres.Relation;
import etlbench.postgres.TableName;
import etlbench.schema.Definition;
import etlbench.schema.Descriptions;
import etlbench.schema.Identities;
import etlbench.sink.Claims;
import etlbench.verify.Scope;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** How the selected objects differ from what they were when a copy began. */
final class Drift {
    private final Survey survey;
    private final List<Identities.Identity> objects;
    private final Descriptions originals;

    Drift(Survey survey) {
        this.survey = survey;
        Scope scope = survey.scope();
        // Tables are all that --table selects, and listing every other object takes time.
        this.objects = !scope.selection().hasSchemas()
                ? List.of()
                : survey.sourceObjects().get().all().stream()
                        .filter(object ->
                                object.catalog() != Definition.RELATIONS && scope.coversSchema(object.schema()))
                        .toList();
        this.originals = new Descriptions(
                survey.source(),
                Stream.concat(
                                relations().stream().map(Relation::oid),
                                objects.stream().map(Identities.Identity::oid))
                        .toList());
    }

    private List<Relation> relations() {
        return survey.scope().selected().stream()
                .filter(relation -> !relation.isTable() || relation.readable())
                .toList();
    }

    /**
     * What a job claims, each with a fingerprint of its access and one of the rest. A relation goes by its SQL name on the
     * target, and anything else by its description.
     */
    Map<String, String> fingerprints() {
        LongFunction<String> both = oid -> originals.fingerprint(oid, Descriptions.ACCESS::contains) + " "
                + originals.fingerprint(oid, aspect -> true);
        Map<String, String> fingerprints = new HashMap<>();
        relations().forEach(relation -> fingerprints.put(key(relation), both.apply(relation.oid())));
        objects.forEach(object -> fingerprints.put(object.toString(), both.apply(object.oid())));
        return fingerprints;
    }

    private String key(Relation relation) {
        return relation.isTable() ? survey.scope().targetName(relation).sql() : "the relation " + relation.name();
    }

    /**
     * The steps in the ledger were made for the source as it was. That matters too much to go on where a table, or
     * anyone's access, has changed; for the rest it is a note.
     */
    void since(Map<String, Claims.Claim> claimed, List<String> changes, List<String> notes) {
        Map<String, String> now = fingerprints();
        Set<String> keys = new TreeSet<>(now.keySet());
        keys.addAll(claimed.keySet());
        for (String key : keys) {
            String before = Optional.ofNullable(claimed.get(key))
                    .map(Claims.Claim::definition)
                    .orElse("");
            String after = now.getOrDefault(key, "");
            Optional<TableName> table = key.startsWith("the ") ? Optional.empty() : Names.parse(key);
            String name = table.map(TableName::toString).orElse(key);
            if (before.equals(after)) {
                continue;
            }
            if (before.isEmpty() || after.isEmpty()) {
                String change = name + (before.isEmpty() ? " is new on the source" : " has gone from the source");
                if (table.isPresent()) {
                    changes.add(change + ".");
                } else {
                    notes.add(change + " since the copy began"
                            + (before.isEmpty() ? ", and was left behind; the next copy brings it" : ""));
                }
            } else if (table.isPresent() || !before.split(" ")[0].equals(after.split(" ")[0])) {
                changes.add("The definition of " + name + " has changed on the source, or who may use it.");
            } else {
                notes.add(name + " has changed on the source since the copy began, and came as it was then");
            }
        }
    }
}
