package etlbench.verify;

import static etlbench.postgres.Sql.identifier;

import etlbench.postgres.Column;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Session;
import etlbench.postgres.Table;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * How a source table and its copy are hashed so that equal data gives equal digests. Columns are matched by name, those
 * that only the target has are passed over, and one whose type differs is cast back to the source's.
 *
 * @param missingColumns the source's columns that the target lacks, which no digest covers
 * @param changedTypes a phrase for each column whose type differs
 */
public record Comparison(
        TablePair pair, HashedRows source, HashedRows target, List<String> missingColumns, List<String> changedTypes) {
    /** The sum in the digest of a target that has a value which the source's type cannot hold. No rows add up to it. */
    public static final BigInteger UNCASTABLE = BigInteger.ONE.shiftLeft(200);

    private static final Set<String> INTEGERS = Set.of("smallint", "integer", "bigint");
    private static final Set<String> FRACTIONS = Set.of("real", "double precision", "numeric");

    /** Two whole tables, with every column. */
    public static Comparison of(Table source, Table target, RowHash hash) {
        return of(TablePair.of(source, target), hash, false, column -> true);
    }

    /**
     * Without the columns that both sides generate. No copy can set those, and the target may rightly compute other
     * values; {@link RecomputedColumns} names them.
     *
     * @param filterTarget whether the pair's condition holds for the target's rows too, or all of those count
     */
    public static Comparison of(TablePair pair, RowHash hash, boolean filterTarget) {
        return of(pair, hash, filterTarget, column -> !pair.isGeneratedOnBothSides(column));
    }

    static Comparison of(TablePair pair, RowHash hash, boolean filterTarget, Predicate<String> hashed) {
        List<RowHash.Value> originals = new ArrayList<>();
        List<RowHash.Value> copies = new ArrayList<>();
        List<String> missing = new ArrayList<>();
        List<String> changed = new ArrayList<>();
        for (Column original : pair.source().columns()) {
            Column copy = pair.copy().column(original.name()).orElse(null);
            if (copy == null) {
                missing.add(original.name());
                continue;
            }
            String name = identifier(original.name());
            boolean same = pair.isAlike(original.name());
            if (hashed.test(original.name())) {
                originals.add(new RowHash.Value(name, original.baseType()));
                copies.add(new RowHash.Value(same ? name : castBack(name, copy, original), original.baseType()));
            }
            if (!same) {
                changed.add(original.name() + " is " + copy.type() + " instead of " + original.type());
            }
        }
        Optional<Condition> filter = pair.condition().filter(condition -> filterTarget);
        HashedRows target = new HashedRows(pair.from(pair.copy().from(), filter), hash.of(copies), pair.condition());
        return new Comparison(pair, pair.sourceRows(hash.of(originals)), target, missing, changed);
    }

    public Digest digestOfTarget(Session session) {
        try {
            return target.digest(session);
        } catch (DatabaseFailure e) {
            if (changedTypes.isEmpty() || e.isTransient()) {
                throw e;
            }
            return new Digest(
                    new HashedRows(target.from(), "0", target.condition())
                            .digest(session)
                            .rows(),
                    UNCASTABLE);
        }
    }

    /** SQL for a copied value as the source's type. The cast may fail, but it never rounds a difference away. */
    public static String castBack(String value, Column copy, Column original) {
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
