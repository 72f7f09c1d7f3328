package etlbench.copy.pages;

import etlbench.postgres.Column;
import org.jspecify.annotations.Nullable;

/** How a stored value becomes the bytes that its type's send function gives. */
enum Storage {
    /** One integer or float, which is stored with its low byte first. */
    NUMBER,
    /** Eight bytes of time, then four for each further part. */
    TIME_AND_PARTS,
    /** Bytes that are sent as they are. */
    BYTES,
    NUMERIC,
    /** A column that was dropped, or is not wanted, and only has to be stepped over. */
    SKIPPED;

    /** Null for a type that has not been tested. */
    static @Nullable Storage of(Column column) {
        return switch (column.baseType()) {
            case "smallint", "integer", "bigint", "oid", "real", "double precision", "money", "boolean", "\"char\"" ->
                NUMBER;
            case "date", "time without time zone", "timestamp without time zone", "timestamp with time zone" -> NUMBER;
            case "interval", "time with time zone" -> TIME_AND_PARTS;
            case "text", "character varying", "bpchar", "json", "bytea", "uuid", "macaddr" -> BYTES;
            case "numeric" -> NUMERIC;
            default -> null;
        };
    }
}
