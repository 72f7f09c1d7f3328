package etlbench.verify;

import static etlbench.postgres.Sql.identifier;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.Optional;
import java.util.StringJoiner;

/** A way to divide a table's rows into small groups, such that equal rows fall into the same one on both sides. */
public sealed interface Buckets {
    /** Fewer rows in a bucket cost more while every row is hashed, and more rows cost more for each one that differs. */
    int ROWS_PER_BUCKET = 64;

    /** Large rows are slow to hash again, so fewer of them share a bucket. */
    int BYTES_PER_BUCKET = 32 << 10;

    int FEWEST = 1 << 8;
    int MOST = 1 << 20;

    int count();

    /** A query for the number, the count of rows and the sum of hashes of each bucket that has rows. */
    String digests(HashedRows rows);

    /** A query for the hash, the heap and the position of each row in these buckets. */
    String rowsIn(HashedRows rows, BitSet chosen);

    /** A power of two. */
    static int countFor(long rows, long bytes) {
        long wanted = Math.max(rows / ROWS_PER_BUCKET, Math.min(rows, bytes / BYTES_PER_BUCKET));
        return (int) Math.min(MOST, Math.max(FEWEST, 2 * Long.highestOneBit(wanted)));
    }

    /**
     * By a hash, which suits any table. Finding a bucket's rows again takes a scan.
     *
     * @param keyHash SQL for a hash of the key, which spares that scan the other columns; without it, the row's hash
     */
    record ByHash(int count, Optional<String> keyHash) implements Buckets {
        @Override
        public String digests(HashedRows rows) {
            // OFFSET keeps the hash from being computed twice.
            return "SELECT " + (keyHash.isPresent() ? "key" : "hash") + " & " + (count - 1)
                    + ", count(*), sum(hash) FROM (SELECT " + rows.hash() + " AS hash, " + keyHash.orElse("0")
                    + " AS key FROM " + rows.from() + " OFFSET 0) hashes GROUP BY 1";
        }

        @Override
        public String rowsIn(HashedRows rows, BitSet chosen) {
            return scan(rows, keyHash.orElse(rows.hash()) + " & " + (count - 1), count, chosen);
        }
    }

    /**
     * By ranges of an integer column that leads a key on both sides, whose index finds a bucket's rows again.
     *
     * @param shift how many low bits of the column make no difference to the bucket
     * @param first the lowest value, shifted
     */
    record ByRange(int count, String column, int shift, long first) implements Buckets {
        /** At most so many buckets, over the values from {@code lowest} to {@code highest}. */
        public static ByRange over(String column, long lowest, long highest, int most) {
            int shift = 0;
            while (Long.compareUnsigned((highest >> shift) - (lowest >> shift), most) >= 0) {
                shift++;
            }
            return new ByRange((int) ((highest >> shift) - (lowest >> shift)) + 1, column, shift, lowest >> shift);
        }

        private String shifted() {
            return "(" + identifier(column) + "::int8 >> " + shift + ")";
        }

        private String number() {
            return shifted() + " - '" + first + "'::int8";
        }

        @Override
        public String digests(HashedRows rows) {
            return "SELECT " + number() + ", count(*), sum(" + rows.hash() + ") FROM " + rows.from() + " GROUP BY "
                    + shifted();
        }

        @Override
        public String rowsIn(HashedRows rows, BitSet chosen) {
            if (chosen.cardinality() > count / 4) {
                // A row that is added meanwhile may lie outside the buckets.
                return scan(rows, "least(greatest(" + number() + ", 0), " + (count - 1) + ")", count, chosen);
            }
            StringJoiner starts = new StringJoiner(",", "'{", "}'::int8[]");
            chosen.stream().forEach(bucket -> starts.add(Long.toString((first + bucket) << shift)));
            return "SELECT found.* FROM unnest(" + starts + ") \"bench bucket\", LATERAL (SELECT " + rows.hash()
                    + ", tableoid, ctid FROM " + rows.from() + " AND " + identifier(column)
                    + " BETWEEN \"bench bucket\" AND \"bench bucket\" + " + ((1L << shift) - 1) + " OFFSET 0) found";
        }
    }

    private static String scan(HashedRows rows, String bucket, int count, BitSet chosen) {
        String bits = HexFormat.of().formatHex(Arrays.copyOf(chosen.toByteArray(), count / Byte.SIZE + 1));
        return "SELECT " + rows.hash() + ", tableoid, ctid FROM " + rows.from() + " AND get_bit('\\x" + bits
                + "'::bytea, (" + bucket + ")::int) = 1";
    }
}
