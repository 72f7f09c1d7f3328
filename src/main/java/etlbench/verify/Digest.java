package etlbench.verify;

import java.math.BigInteger;

/**
 * A table's rows in two numbers, whatever their order. A sum, since equal rows would cancel under XOR. Digests add up,
 * so that of a changed table follows from the rows that came and went.
 *
 * @param sum of the rows' hashes, of which only the low 64 bits count
 */
public record Digest(long rows, BigInteger sum) {
    public static final Digest EMPTY = of(0, 0);

    public static Digest of(long rows, long sum) {
        return new Digest(rows, BigInteger.valueOf(sum));
    }

    public Digest plus(Digest other) {
        return of(rows + other.rows, sum.longValue() + other.sum.longValue());
    }

    public Digest minus(Digest other) {
        return of(rows - other.rows, sum.longValue() - other.sum.longValue());
    }
}
