package etlbench.verify;

import java.math.BigInteger;

/** A table's rows in two numbers, whatever their order. A sum, since equal rows would cancel under XOR. */
public record Digest(long rows, BigInteger sum) {}
