package etlbench.copy.pages;

import etlbench.postgres.Column;
import org.jspecify.annotations.Nullable;

/** How a stored value becomes the bytes that its type's send function gives. */
enum Storage {
    /** One integer or float, which is stored with its low byte first. */
    EIGHT_BYTES,
    FOUR_BYTES,
    TWO_BYTES,
    /** Eight bytes of time, then four for each further part. */
    TIME_AND_PARTS,
    /** A fixed number of bytes that are sent as they are. */
    BYTES,
    /** Any number of such bytes, behind their length. */
    VARYING,
    NUMERIC,
    /** A column that was dropped, or is not wanted, and only has to be stepped over. */
    SKIPPED;

    /** Null for a type that has not been tested. */
    static @Nullable Storage of(Column column) {
        return switch (column.baseType()) {
            case "bigint",
                    "double precision",
                    "money",
                    "time without time zone",
                    "timestamp without time zone",
                    "timestamp with time zone" -> EIGHT_BYTES;
            case "integer", "real", "date", "oid" -> FOUR_BYTES;
            case "smallint" -> TWO_BYTES;
            case "interval", "time with time zone" -> TIME_AND_PARTS;
            case "boolean", "uuid", "macaddr", "\"char\"" -> BYTES;
            case "text", "character varying", "bpchar", "json", "bytea" -> VARYING;
            case "numeric" -> NUMERIC;
            default -> null;
        };
    }
}
