package etlbench.postgres;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table, view or sequence, with what this session's role may do to it.
 *
 * @param kind {@code pg_class.relkind}
 * @param parents the tables that it inherits from, or is a partition of
 * @param bound a partition's bound as SQL; empty for anything else
 * @param hidesRows whether row-level security applies to this role
 * @param owned whether this role has its owner's rights
 * @param ofExtension whether an extension made it
 */
public record Relation(
        long oid,
        TableName name,
        char kind,
        List<Long> parents,
        String bound,
        boolean readable,
        boolean hidesRows,
        boolean owned,
        boolean ofExtension,
        boolean populated) {

    public boolean isTable() {
        return kind == 'r' || isPartitioned();
    }

    public boolean isPartitioned() {
        return kind == 'p';
    }

    public boolean isPartition() {
        return !bound.isEmpty();
    }

    /** The OID and the name say which relation it is, and are quick to compare. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Relation relation && oid == relation.oid && name.equals(relation.name);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(oid);
    }
}
