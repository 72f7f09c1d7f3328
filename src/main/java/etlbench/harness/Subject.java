package etlbench.harness;

import etlbench.dataset.Dataset;
import etlbench.postgres.Endpoint;
import java.util.List;

/** What a user asks to have copied. */
public sealed interface Subject {
    /** @param ownSource whether bench made the source server, and may therefore seed and vacuum it */
    record BuiltIn(Dataset dataset, boolean ownSource) implements Subject {}

    /** The user's own tables, by the names that were typed. */
    record UsersTables(List<String> names) implements Subject {}

    /** What {@link TableSample} took of them, in a database of our own. */
    record Sampled(Endpoint database, String name, List<String> tables) implements Subject {}
}
