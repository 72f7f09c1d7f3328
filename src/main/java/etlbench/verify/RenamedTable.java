package etlbench.verify;

import etlbench.postgres.Names;
import etlbench.postgres.Relation;
import etlbench.postgres.Session;
import etlbench.postgres.TableName;
import etlbench.schema.Definition;
import etlbench.schema.DefinitionDifference;
import etlbench.schema.Definitions.Entry;
import etlbench.schema.Definitions.Part;
import etlbench.schema.Identities.Identity;
import etlbench.schema.Renaming;
import etlbench.schema.SqlText;

/** Gives the source's definitions the names that a copy with {@code --into} gives them. */
final class RenamedTable {
    private final Renaming renaming;
    private final TableName from;

    RenamedTable(Scope scope, Session source) {
        Relation table = scope.tables().get(0);
        this.from = table.name();
        this.renaming = new Renaming(source, table.oid(), from, scope.targetName(table));
    }

    Entry rename(Entry entry) {
        Identity object = entry.object();
        if (object.catalog() != Definition.RELATIONS) {
            return entry;
        }
        String written = renaming.apply(object.name());
        TableName name = Names.parse(written).orElseThrow();
        return new Entry(
                new Identity(
                        object.catalog(),
                        object.oid(),
                        object.type(),
                        name.schema(),
                        written.equals(object.name()) ? written : name.toString(),
                        object.ownedSequence()),
                entry.part(),
                partName(entry),
                entry.catalog(),
                entry.oid(),
                entry.part().namesKind() ? entry.text() : renaming.apply(entry.text()));
    }

    private String partName(Entry entry) {
        String name = entry.name();
        if (entry.part().namesKind() && name.matches("(?s)(index|constraint|statistics) .*")) {
            int start = name.indexOf(' ') + 1;
            return name.substring(0, start) + renamed(name.substring(start));
        }
        return switch (entry.part()) {
            case CONSTRAINT, INDEX, INDEX_OPTIONS, STATISTICS, TABLESPACE -> renamed(name);
            default -> name;
        };
    }

    private String renamed(String part) {
        return part.equals(from.name())
                ? part
                : Names.parse(renaming.apply(new TableName(from.schema(), part).sql()))
                        .map(TableName::name)
                        .orElse(part);
    }

    /** A function that the copy created names the new table, and the target chose the names of the NOT NULL constraints. */
    boolean explains(DefinitionDifference difference) {
        if (difference.source().isEmpty() || difference.target().isEmpty()) {
            return false;
        }
        String ours = difference.source().get().text();
        String theirs = difference.target().get().text();
        return difference.part() == Part.NOT_NULL
                ? ours.endsWith("NOT NULL") && theirs.endsWith("NOT NULL")
                : difference.part() == Part.OBJECT && SqlText.isSame(renaming.apply(ours), theirs, false);
    }
}
