package etlbench.job.sql;

import java.util.Set;

/**
 * A column of a query's result.
 *
 * @param type PostgreSQL's name for a built-in type, or {@link #UNKNOWN}
 */
record Field(String name, String type) {
    static final String UNKNOWN = "unknown";
    static final String BYTES = "bytea";
    /** MySQL's BIT, whose values are spelt as numbers. */
    static final String BITS = "bit";

    static final String INSTANT = "timestamp with time zone";
    static final Set<String> INTEGERS = Set.of("smallint", "integer", "bigint");
    static final Set<String> FRACTIONS = Set.of("numeric", "real", "double precision");
}
