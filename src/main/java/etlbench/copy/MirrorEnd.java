package etlbench.copy;

import static java.util.stream.Collectors.joining;

import etlbench.failure.Failure;
import etlbench.postgres.Session;
import etlbench.schema.BuiltInGrants;
import etlbench.sink.Step;
import etlbench.sink.Steps;
import etlbench.verify.DefinitionComparison;
import java.util.List;
import java.util.stream.Stream;

/** What a mirror does last, inside the final transaction. */
record MirrorEnd(DefinitionComparison definitions, Session target) {
    /** Returns a line for each that fails, since only a superuser may change most of them. */
    List<String> matchBuiltInGrants() {
        return Steps.perform(
                target,
                definitions.builtInGrants().stream()
                        .flatMap(grants -> grants.statements(BuiltInGrants.read(target)).stream())
                        .map(sql -> new Step(Step.Phase.FINISH, sql, sql, "", null))
                        .toList());
    }

    /** @param notes they may say why something differs */
    void requireNoDifference(List<String> notes) {
        List<String> differences = definitions.report(target);
        if (!differences.isEmpty()) {
            throw Failure.failed(
                    "These definitions would still differ from the source's, so the mirror was rolled back."
                            + " Change them by hand, or leave them out with --exclude, --schema or --no-owner:"
                            + Stream.concat(differences.stream(), notes.stream())
                                    .map(line -> "\n  - " + line)
                                    .collect(joining()));
        }
    }
}
