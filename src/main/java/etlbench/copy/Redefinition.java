package etlbench.copy;

import etlbench.sink.Step;
import java.util.List;

/**
 * What a copy does to the definitions that the target has, apart from the statements that come from the dump.
 *
 * @param before within each phase, the steps that come before the dump's
 * @param removals a line for each object that goes for good
 * @param redefinitions a line for each object whose definition changes
 */
record Redefinition(
        List<Step> labels,
        List<Step> before,
        List<Step> after,
        boolean changesExisting,
        List<String> removals,
        List<String> redefinitions) {
    static Redefinition none(List<Step> labels) {
        return new Redefinition(labels, List.of(), List.of(), false, List.of(), List.of());
    }
}
