package etlbench.verify;

import java.math.BigInteger;

/** A table's rows in two numbers, whatever their order. A sum, since equal rows would cancel under XOR. */
public record Digest(long rows, BigInteger sum) {
    public static final Digest EMPTY = new Digest(0, BigInteger.ZERO);

    public Digest plus(Digest other) {
        return new Digest(rows + other.rows, sum.add(other.sum));
    }
}
