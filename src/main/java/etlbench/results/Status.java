package etlbench.results;

/** How a trial or a method ended. The reason is empty for a pass. */
public record Status(Kind kind, String reason) {
    public static final Status PASS = new Status(Kind.PASS, "");
    public static final Status UNVERIFIED = new Status(Kind.UNVERIFIED, "source changed");
    public static final Status OUT_OF_MEMORY = fail("out of memory");

    /** In the order in which reports list them. */
    public enum Kind {
        PASS,
        UNVERIFIED,
        FAIL,
        SKIP
    }

    public static Status fail(String reason) {
        return new Status(Kind.FAIL, reason);
    }

    public static Status skip(String reason) {
        return new Status(Kind.SKIP, reason);
    }

    public boolean failed() {
        return kind == Kind.FAIL;
    }

    @Override
    public String toString() {
        return reason.isEmpty() ? kind.name() : kind + " (" + reason + ")";
    }
}
