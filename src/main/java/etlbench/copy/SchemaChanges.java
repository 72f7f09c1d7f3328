package etlbench.copy;

import etlbench.postgres.TableName;
import etlbench.sink.Step;
import java.util.List;
import java.util.Set;

/**
 * The DDL that a copy owes the target.
 *
 * @param labels new enum labels, which must commit before any row can use them
 * @param steps those of the phase DEFINE run before the rows change, and the others afterwards, phase by phase
 * @param atomic whether all the steps must run in the transaction that ends the copy
 * @param remade the target's tables that are dropped and made anew
 * @param removals a line for each object that goes for good, such as {@code the view public.v}
 * @param redefinitions a line for each object whose definition a mirror changes
 */
public record SchemaChanges(
        List<Step> labels,
        List<Step> steps,
        boolean atomic,
        Set<TableName> remade,
        List<String> removals,
        List<String> redefinitions) {
    static final SchemaChanges NONE = new SchemaChanges(List.of(), List.of(), false, Set.of(), List.of(), List.of());
}
