package etlbench.copy;

import static etlbench.postgres.Sql.identifier;
import static etlbench.postgres.Sql.literal;
import static java.util.stream.Collectors.toSet;

import etlbench.postgres.Column;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Session;
import etlbench.sink.Step;
import etlbench.verify.Comparison;
import etlbench.verify.HashedRows;
import etlbench.verify.RowHash;
import etlbench.verify.TablePair;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Whether a target table that exists can hold a source table's rows unchanged. */
final class Fit {
    // Each label that the source's enums have, with the one after it, last first.
    private static final String LABELS = """
            SELECT enumtypid::regtype::text, enumlabel, lead(enumlabel) OVER (PARTITION BY enumtypid ORDER BY enumsortorder)
            FROM pg_enum ORDER BY enumtypid, enumsortorder DESC""";

    private Fit() {}

    static List<String> faults(TablePair pair, Session source, RowHash hash) {
        List<String> faults = new ArrayList<>();
        for (Column original : pair.source().columns()) {
            Column copy = pair.copy().column(original.name()).orElse(null);
            String column = pair.targetName() + "." + identifier(original.name());
            if (copy == null) {
                faults.add("The target lacks the column " + column + ".");
            } else if (!pair.isAlike(original.name()) && !survives(pair, original, copy, source, hash)) {
                faults.add(column + " is " + copy.type() + " on the target, which cannot hold the source's "
                        + original.type() + " values unchanged.");
            } else if (copy.notNull() && !original.notNull() && !copy.generated() && hasNulls(pair, original, source)) {
                faults.add(column + " is NOT NULL on the target, and has NULLs on the source.");
            }
        }
        pair.extraColumns().stream()
                .filter(column -> column.notNull() && !column.filled())
                .forEach(column -> faults.add("Only the target has " + pair.targetName() + "."
                        + identifier(column.name()) + ", which is NOT NULL and has no default."));
        return faults;
    }

    /** Whether the target may come to hold something else than was sent, so that only a comparison can tell. */
    static boolean needsProof(TablePair pair) {
        return pair.source().columns().stream()
                .anyMatch(original -> !pair.isAlike(original.name())
                        || (!original.generated()
                                && pair.copy()
                                        .column(original.name())
                                        .filter(Column::generated)
                                        .isPresent()));
    }

    /** Tries the way there and back on the source. A type that the source lacks is left to the final comparison. */
    private static boolean survives(TablePair pair, Column original, Column copy, Session source, RowHash hash) {
        if (copy.baseType().contains(".")) {
            return true;
        }
        String type = copy.type().contains(".") ? copy.baseType() : copy.type();
        String name = identifier(original.name());
        String returned = Comparison.castBack(
                "(CASE WHEN num_nulls(" + name + ") = 0 THEN concat(" + name + ") END::" + type + ")", copy, original);
        Function<String, String> hashOf = value -> hash.of(List.of(new RowHash.Value(value, original.baseType())));
        try {
            return !exists(pair, source, hashOf.apply(name) + " <> " + hashOf.apply(returned));
        } catch (DatabaseFailure e) {
            if (e.isTransient()) {
                throw e;
            }
            return false;
        }
    }

    private static boolean hasNulls(TablePair pair, Column column, Session source) {
        return exists(pair, source, "num_nulls(" + identifier(column.name()) + ") = 1");
    }

    private static boolean exists(TablePair pair, Session source, String condition) {
        HashedRows rows = pair.sourceRows("0");
        return rows.reading(
                source, () -> source.holds("SELECT EXISTS (SELECT FROM " + rows.from() + " AND " + condition + ")"));
    }

    /** The steps that give the target's enums the labels that these tables' columns have on the source. */
    static List<Step> missingLabels(List<TablePair> pairs, Session source, Session target) {
        Set<String> used = pairs.stream()
                .flatMap(pair -> pair.source().columns().stream())
                .map(column -> column.baseType().replace("[]", ""))
                .collect(toSet());
        Map<String, Set<String>> present = new HashMap<>();
        target.each(
                LABELS,
                row -> present.computeIfAbsent(row.getString(1), type -> new HashSet<>())
                        .add(row.getString(2)));
        List<Step> steps = new ArrayList<>();
        source.each(LABELS, row -> {
            Set<String> labels = present.get(row.getString(1));
            if (labels != null && used.contains(row.getString(1)) && !labels.contains(row.getString(2))) {
                steps.add(new Step(
                        Step.Phase.DEFINE,
                        "the label '" + row.getString(2) + "' of " + row.getString(1),
                        "ALTER TYPE " + row.getString(1) + " ADD VALUE " + literal(row.getString(2))
                                + (row.getString(3) == null ? "" : " BEFORE " + literal(row.getString(3)))));
            }
        });
        return steps;
    }
}
