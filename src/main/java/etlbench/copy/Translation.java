package etlbench.copy;

import etlbench.postgres.Names;
import etlbench.postgres.TableName;
import etlbench.schema.Definition;
import etlbench.schema.Handover;
import etlbench.schema.Identities;
import etlbench.schema.Roles;
import etlbench.sink.Step;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;

/** Turns an entry of the source's dump into a step for this target: its name, tablespace, owner and undoing. */
final class Translation {
    private final Shortfall shortfall;
    private final Roles roles;
    private final UnaryOperator<String> renaming;
    private final List<String> notes;
    private final Optional<Handover> handover;
    private final Set<String> tablespaces;

    Translation(Survey survey, Shortfall shortfall, Roles roles, UnaryOperator<String> renaming, List<String> notes) {
        this.shortfall = shortfall;
        this.roles = roles;
        this.renaming = renaming;
        this.notes = notes;
        this.handover = survey.request().keepAccess() ? Optional.of(new Handover(survey.target())) : Optional.empty();
        this.tablespaces = Set.copyOf(survey.target()
                .texts("SELECT quote_ident(spcname) FROM pg_tablespace WHERE has_tablespace_privilege(oid, 'CREATE')"));
    }

    /** It may take a superuser to make these, and the data is whole without them. */
    boolean isOptional(Definition definition, Definition whole) {
        return shortfall.belongsToDatabase(whole)
                || (whole.isKind("EVENT TRIGGER", "PUBLICATION", "USER MAPPING") && !shortfall.replacesSomething(whole))
                || (definition.isKind("COMMENT") && whole.isKind("EXTENSION"));
    }

    /** @param whole the object of which the entry is a part, or the entry itself */
    Step step(Definition definition, Definition whole, Step.Phase phase) {
        boolean inPlace = shortfall.isReplacedInPlace(definition);
        // What is replaced in place keeps its grants, and is not ours to drop.
        Optional<Identities.Identity> object = shortfall
                .identity(definition)
                .filter(found -> !inPlace)
                .map(found -> found.named(renaming.apply(found.name())));
        boolean optional = isOptional(definition, whole);
        String sql = shortfall
                .alteration(definition)
                .orElseGet(() -> inAvailableTablespace(renaming.apply(definition.sql())));
        if (inPlace) {
            sql = sql.replaceFirst("\\ACREATE (OR REPLACE )?", "CREATE OR REPLACE ");
        }
        if (handover.isPresent()) {
            requireRoles(definition, whole, optional);
            sql = handover.get().adapt(sql, definition, schema(definition, object), object);
        }
        // What took another's place stays when the copy is abandoned.
        Optional<String> undo = object.filter(
                        found -> phase == Step.Phase.DEFINE && definition.equals(whole) && !shortfall.isDropped(found))
                .map(Identities.Identity::dropping);
        return new Step(
                phase, "the " + definition, Phases.settings(phase) + sql, optional ? "" : null, undo.orElse(null));
    }

    /** A relation may have been renamed into another schema. */
    private static String schema(Definition definition, Optional<Identities.Identity> object) {
        return object.filter(found -> found.catalog() == Definition.RELATIONS)
                .flatMap(found -> Names.parse(found.name()))
                .map(TableName::schema)
                .orElse(definition.schema().equals("-") ? "" : definition.schema());
    }

    private String inAvailableTablespace(String sql) {
        Matcher tablespace = Definition.TABLESPACE.matcher(sql);
        if (!tablespace.find() || tablespace.group(1).equals("''") || tablespaces.contains(tablespace.group(1))) {
            return sql;
        }
        notes.add("the tablespace " + tablespace.group(1)
                + " is not open to this role on the target, so its tables and indexes are in the default one");
        return tablespace.replaceFirst("SET LOCAL default_tablespace = '';");
    }

    private void requireRoles(Definition definition, Definition whole, boolean optional) {
        roles.require(roles.namedBy(definition.address()));
        if (!optional && (definition.sql().contains(" OWNER TO ") || definition.isKind("DEFAULT ACL"))) {
            roles.requireAsOwner(definition.owner());
        }
        if (definition.isKind("ACL") && shortfall.belongsToDatabase(whole)) {
            roles.require(roles.namedByBuiltIns());
        }
    }
}
