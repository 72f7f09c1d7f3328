package etlbench.copy;

import static etlbench.postgres.Sql.identifier;
import static java.util.stream.Collectors.toSet;

import etlbench.postgres.Column;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Relation;
import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.postgres.TableName;
import etlbench.schema.EnumLabels;
import etlbench.sink.Step;
import etlbench.verify.Comparison;
import etlbench.verify.HashedRows;
import etlbench.verify.RowHash;
import etlbench.verify.TablePair;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Whether target tables that exist can hold their source tables' rows unchanged. */
final class Fit {
    // What each table demands of a row, as SQL that is true or NULL for a good one. A hash bound cannot be tried
    // elsewhere.
    private static final String DEMANDS = """
            SELECT conrelid, 'its check ' || quote_ident(conname), pg_get_expr(conbin, conrelid) FROM pg_constraint
            WHERE contype = 'c' AND convalidated AND conrelid = ANY (%1$s)
            UNION ALL
            SELECT attrelid, 'the expression of its column ' || quote_ident(attname),
                   format('%%I IS NOT DISTINCT FROM (%%s)::%%s', attname, pg_get_expr(adbin, adrelid), format_type(atttypid, atttypmod))
            FROM pg_attribute JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum WHERE attgenerated <> '' AND attrelid = ANY (%1$s)
            UNION ALL
            SELECT t, 'the bounds of its partitions', string_agg(coalesce(pg_get_partition_constraintdef(relid), 'true'), ' OR ')
            FROM unnest(%1$s) t, pg_partition_tree(t) WHERE isleaf
            GROUP BY t HAVING bool_and(coalesce(pg_get_partition_constraintdef(relid), '') !~ 'satisfies_hash_partition')""";

    private static final String COMPOSITES = """
            SELECT t.oid::regtype::text, string_agg(format_type(atttypid, atttypmod), ', ' ORDER BY attnum)
            FROM pg_type t JOIN pg_class c ON c.oid = typrelid AND relkind = 'c'
            JOIN pg_attribute ON attrelid = typrelid AND NOT attisdropped GROUP BY t.oid""";

    private final Survey survey;
    private final Session source;
    private final Supplier<Map<Long, Map<String, String>>> targetDemands;
    private final Supplier<Map<Long, Map<String, String>>> sourceDemands;
    private final Set<TableName> paired;

    Fit(Survey survey) {
        this.survey = survey;
        this.source = survey.source();
        List<TablePair> existing = survey.pairs().stream()
                .filter(pair -> pair.target().isPresent())
                .toList();
        this.targetDemands = demands(
                survey.target(),
                existing.stream().map(pair -> pair.copy().oid()).toList());
        this.sourceDemands = demands(
                source, existing.stream().map(pair -> pair.source().oid()).toList());
        this.paired = survey.pairs().stream().map(TablePair::targetName).collect(toSet());
    }

    private static Supplier<Map<Long, Map<String, String>>> demands(Session session, List<Long> tables) {
        Map<Long, Map<String, String>> demands = new HashMap<>();
        session.soon(
                DEMANDS.formatted(Sql.oids(tables)),
                row -> demands.computeIfAbsent(row.getLong(1), oid -> new LinkedHashMap<>())
                        .put(row.getString(3), row.getString(2)));
        return () -> {
            session.flush();
            return demands;
        };
    }

    List<String> faults(TablePair pair) {
        List<String> faults = new ArrayList<>();
        for (Column original : pair.source().columns()) {
            Column copy = pair.copy().column(original.name()).orElse(null);
            String column = pair.targetName() + "." + identifier(original.name());
            if (copy == null) {
                faults.add("The target lacks the column " + column + ".");
            } else if (!pair.isAlike(original.name()) && !survives(pair, original, copy)) {
                faults.add(column + " is " + copy.type() + " on the target, which cannot hold the source's "
                        + original.type() + " values unchanged.");
            } else if (copy.notNull()
                    && !original.notNull()
                    && !copy.generated()
                    && anyRow(pair, "num_nulls(" + identifier(original.name()) + ") = 1", false)) {
                faults.add(column + " is NOT NULL on the target, and has NULLs on the source.");
            }
        }
        pair.extraColumns().stream()
                .filter(column -> column.notNull() && !column.filled())
                .forEach(column -> faults.add("Only the target has " + pair.targetName() + "."
                        + identifier(column.name()) + ", which is NOT NULL and has no default."));
        ownDemands(pair).forEach((sql, demand) -> {
            if (anyRow(pair, "NOT (" + sql + ")", false)) {
                faults.add("On the target, " + pair.targetName()
                        + " would refuse or change some of the source's rows, by " + demand + ".");
            }
        });
        layoutFault(pair).ifPresent(faults::add);
        return faults;
    }

    /** Whether the target may come to hold something else than was sent, so that only a comparison can tell. */
    boolean needsProof(TablePair pair) {
        return pair.target().isPresent()
                && (!ownDemands(pair).isEmpty()
                        || pair.source().columns().stream().anyMatch(column -> !pair.isAlike(column.name())));
    }

    /** Those that the source does not make too. */
    private Map<String, String> ownDemands(TablePair pair) {
        Map<String, String> own =
                new LinkedHashMap<>(targetDemands.get().getOrDefault(pair.copy().oid(), Map.of()));
        own.keySet()
                .removeAll(sourceDemands
                        .get()
                        .getOrDefault(pair.source().oid(), Map.of())
                        .keySet());
        return own;
    }

    /** A table that is a partition on one side only would have its rows counted twice, or hidden from its parent. */
    private Optional<String> layoutFault(TablePair pair) {
        Relation original = survey.scope().source().find(pair.source().oid()).orElseThrow();
        Relation copy = survey.targets().find(pair.targetName()).orElseThrow();
        if (copy.isPartitioned()) {
            return survey.targets().withDescendants(copy).stream()
                    .skip(1)
                    .filter(member -> paired.contains(member.name()))
                    .findFirst()
                    .map(member -> member.name() + " is a partition of " + copy.name()
                            + " on the target, and a table of its own on the source.");
        }
        boolean parentSelected = original.isPartition()
                && survey.scope()
                        .source()
                        .find(original.parents().get(0))
                        .filter(survey.scope().selected()::contains)
                        .isPresent();
        return parentSelected && !copy.isPartition()
                ? Optional.of(copy.name() + " is a partition on the source, and a table of its own on the target.")
                : Optional.empty();
    }

    /** Tries the way there and back on the source. A type that the source lacks is left to the final comparison. */
    private boolean survives(TablePair pair, Column original, Column copy) {
        if (copy.baseType().contains(".")) {
            return true;
        }
        String type = copy.type().contains(".") ? copy.baseType() : copy.type();
        String name = identifier(original.name());
        String returned = Comparison.castBack(
                "(CASE WHEN num_nulls(" + name + ") = 0 THEN concat(" + name + ") END::" + type + ")", copy, original);
        Function<String, String> hashOf =
                value -> survey.hash().get().of(List.of(new RowHash.Value(value, original.baseType())));
        return !anyRow(pair, hashOf.apply(name) + " <> " + hashOf.apply(returned), true);
    }

    /** @param otherwise the answer if the source cannot evaluate the condition */
    private boolean anyRow(TablePair pair, String condition, boolean otherwise) {
        HashedRows rows = pair.sourceRows("0");
        try {
            return rows.reading(
                    source,
                    () -> source.holds("SELECT EXISTS (SELECT FROM " + rows.from() + " AND " + condition + ")"));
        } catch (DatabaseFailure e) {
            if (e.isTransient()) {
                throw e;
            }
            return otherwise;
        }
    }

    /** A line for each composite type that the tables use and that has other attributes on the target. */
    List<String> differingComposites() {
        Set<String> used = usersTypes();
        if (used.isEmpty()) {
            return List.of();
        }
        Map<String, String> present = new HashMap<>();
        survey.target().each(COMPOSITES, row -> present.put(row.getString(1), row.getString(2)));
        return source.list(COMPOSITES, row -> Map.entry(row.getString(1), row.getString(2))).stream()
                .filter(type -> used.contains(type.getKey())
                        && !present.getOrDefault(type.getKey(), type.getValue()).equals(type.getValue()))
                .map(type -> "The type " + type.getKey() + " has other attributes on the target. Alter it to have "
                        + type.getValue() + ".")
                .toList();
    }

    /** The steps that give the target's enums the labels that the tables' columns have on the source. */
    List<Step> missingLabels() {
        Set<String> used = usersTypes();
        if (used.isEmpty()) {
            return List.of();
        }
        EnumLabels labels = new EnumLabels(source, survey.target());
        return used.stream()
                .sorted()
                .flatMap(type -> labels.additions(type).stream())
                .map(label -> new Step(Step.Phase.DEFINE, label.subject(), label.sql()))
                .toList();
    }

    /** The types of the tables' columns that are not built in, and so have a schema in their name. */
    private Set<String> usersTypes() {
        return survey.pairs().stream()
                .flatMap(pair -> pair.source().columns().stream())
                .map(column -> column.baseType().replace("[]", ""))
                .filter(type -> type.contains("."))
                .collect(toSet());
    }
}
