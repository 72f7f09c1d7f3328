package etlbench.schema;

import etlbench.schema.Definitions.Entry;
import etlbench.schema.Definitions.Part;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The differences in text that a right copy has too, between servers of these major versions. */
record Equivalence(int sourceVersion, int targetVersion) {
    private static final String INVALID_INDEX = " (invalid)";
    static final String HIDDEN_OPTIONS = "(hidden)";
    private static final String ALL_BUT_MAINTAIN = "DELETE, INSERT, REFERENCES, SELECT, TRIGGER, TRUNCATE, UPDATE";

    boolean accepts(DefinitionDifference difference) {
        String ours = text(difference.source());
        String theirs = text(difference.target());
        String type = difference.object().type();
        if (type.equals("schema")
                && difference.object().name().equals("public")
                && acceptsInPublic(difference.part(), ours, theirs)) {
            return true;
        }
        return switch (difference.part()) {
            case OBJECT ->
                !ours.isEmpty()
                        && difference
                                .target()
                                .filter(entry -> entry.object().type().equals(type))
                                .isPresent()
                        && isSameObject(type, ours, theirs);
            // A dump has no invalid index.
            case INDEX -> isAbsentOrInvalid(ours) ? isAbsentOrInvalid(theirs) : isSameSql(ours, theirs);
            case COLUMN_ORDER -> isSameOrder(ours, theirs);
            // Version 18 gave these constraints names.
            case NOT_NULL -> crosses(18) ? withoutName(ours).equals(withoutName(theirs)) : isSameSql(ours, theirs);
            // Version 17 added MAINTAIN to ALL.
            case GRANT ->
                crosses(17) && ours.replace(ALL_BUT_MAINTAIN, "ALL").equals(theirs.replace(ALL_BUT_MAINTAIN, "ALL"));
            // From version 15 on, an unlogged table's sequences are unlogged too.
            case PERSISTENCE -> crosses(15) && difference.object().ownedSequence();
            // Version 14 added multiranges and subscripting functions.
            case OPTIONS ->
                type.equals("type")
                        ? crosses(14)
                        : type.equals("user mapping") && (ours.equals(HIDDEN_OPTIONS) || theirs.equals(HIDDEN_OPTIONS));
            // An extension brings its own comment, which only its owner may change.
            case COMMENT -> type.equals("extension") && sourceVersion != targetVersion;
            case OWNER, TABLESPACE, SECURITY_LABEL, COLUMN_OPTIONS, EXTENSION_DEPENDENCY -> false;
            default -> isSameSql(ours, theirs);
        };
    }

    /** Every new database has the schema public, and version 15 changed its owner and took CREATE from PUBLIC. */
    private boolean acceptsInPublic(Part part, String ours, String theirs) {
        String older = sourceVersion < targetVersion ? ours : theirs;
        String newer = sourceVersion < targetVersion ? theirs : ours;
        return switch (part) {
            case OBJECT -> ours.isEmpty();
            // Before that, a dump did not have its owner.
            case OWNER ->
                Math.max(sourceVersion, targetVersion) < 15 || (crosses(15) && newer.equals("pg_database_owner"));
            case GRANT ->
                crosses(15)
                        && older.replace("CREATE, USAGE to PUBLIC", "USAGE to PUBLIC")
                                .equals(newer);
            default -> false;
        };
    }

    private boolean isSameObject(String type, String ours, String theirs) {
        if (type.equals("collation") && crosses(16)) {
            return IcuLocales.canonical(ours).equals(IcuLocales.canonical(theirs));
        }
        if (type.equals("procedure") && crosses(14)) {
            return isSameSql(withoutInModes(ours), withoutInModes(theirs));
        }
        return isSameSql(ours, theirs);
    }

    private boolean isSameSql(String ours, String theirs) {
        return SqlText.isSame(ours, theirs, sourceVersion != targetVersion);
    }

    /** A column that one side lacks is a difference of its own. */
    private static boolean isSameOrder(String ours, String theirs) {
        List<String> first = new ArrayList<>(SqlText.tokens(ours));
        List<String> second = new ArrayList<>(SqlText.tokens(theirs));
        first.removeIf(","::equals);
        first.retainAll(second);
        second.retainAll(first);
        return first.equals(second);
    }

    private static boolean isAbsentOrInvalid(String index) {
        return index.isEmpty() || index.endsWith(INVALID_INDEX);
    }

    private static String withoutName(String notNull) {
        return notNull.substring(Math.max(0, notNull.lastIndexOf("NOT NULL")));
    }

    /** Version 14 began to print IN before the arguments of a procedure, which are on the first line. */
    private static String withoutInModes(String procedure) {
        int end = procedure.indexOf('\n');
        return procedure.substring(0, end).replaceAll("(\\(|, )IN ", "$1") + procedure.substring(end);
    }

    /** Whether only one of the servers has what this version brought. */
    private boolean crosses(int version) {
        return (sourceVersion >= version) != (targetVersion >= version);
    }

    private static String text(Optional<Entry> entry) {
        return entry.map(Entry::text).orElse("");
    }
}
