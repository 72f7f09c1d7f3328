package etlbench.verify;

import static etlbench.postgres.Sql.identifier;

import etlbench.postgres.Column;
import etlbench.postgres.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * How a source table and its copy are hashed so that equal data gives equal digests. Columns are matched by name, those
 * that only the target has are passed over, and one whose type differs is cast back to the source's.
 *
 * @param missingColumns the source's columns that the target lacks, which no digest covers
 * @param changedTypes a phrase for each column whose type differs
 */
public record Comparison(HashedRows source, HashedRows target, List<String> missingColumns, List<String> changedTypes) {
    private static final Set<String> INTEGERS = Set.of("smallint", "integer", "bigint");
    private static final Set<String> FRACTIONS = Set.of("real", "double precision", "numeric");

    public static Comparison of(Table source, Table target, RowHash hash) {
        List<RowHash.Value> originals = new ArrayList<>();
        List<RowHash.Value> copies = new ArrayList<>();
        List<String> missing = new ArrayList<>();
        List<String> changed = new ArrayList<>();
        for (Column original : source.columns()) {
            Column copy = target.column(original.name()).orElse(null);
            if (copy == null) {
                missing.add(original.name());
                continue;
            }
            String name = identifier(original.name());
            originals.add(new RowHash.Value(name, original.baseType()));
            boolean same =
                    copy.type().equals(original.type()) && copy.baseType().equals(original.baseType());
            copies.add(new RowHash.Value(same ? name : castBack(name, copy, original), original.baseType()));
            if (!same) {
                changed.add(original.name() + " is " + copy.type() + " instead of " + original.type());
            }
        }
        return new Comparison(
                new HashedRows(source, hash.of(originals), HashedRows.ALL),
                new HashedRows(target, hash.of(copies), HashedRows.ALL),
                missing,
                changed);
    }

    /** SQL for a copied value as the source's type. The cast may fail, but it never rounds a difference away. */
    private static String castBack(String value, Column copy, Column original) {
        String type = original.baseType();
        // With no modifier, since that would cut a longer string or a finer time to fit.
        String throughText = value + "::text::" + type;
        if (INTEGERS.contains(type) && FRACTIONS.contains(copy.baseType())) {
            return "(CASE WHEN %1$s = %1$s::%2$s THEN %1$s::%2$s ELSE %3$s END)".formatted(value, type, throughText);
        }
        if (original.type().startsWith("numeric(") || original.type().startsWith("character(")) {
            // The modifier restores trailing zeros and spaces that the other type dropped.
            return "(CASE WHEN %1$s::%2$s = %1$s THEN %1$s::%2$s ELSE %1$s END)"
                    .formatted(throughText, original.type());
        }
        if (type.equals("date")) {
            return "(CASE WHEN %1$s = %2$s::text::timestamp THEN %1$s ELSE ('time of day in ' || %2$s)::date END)"
                    .formatted(throughText, value);
        }
        // Users' types are hashed by their text anyway, and the target may not have them.
        return type.contains(".") ? value : throughText;
    }
}
