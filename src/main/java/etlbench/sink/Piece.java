package etlbench.sink;

/**
 * A part of the input that is in the target, for good.
 *
 * @param origin what the positions count in, such as the pages of one file of one table
 * @param start the position where it began
 * @param end the position where the next piece begins, or {@link #END}
 */
public record Piece(String origin, String start, String end) {
    /** There was nothing after this piece. */
    public static final String END = "";

    public boolean isLast() {
        return end.equals(END);
    }
}
