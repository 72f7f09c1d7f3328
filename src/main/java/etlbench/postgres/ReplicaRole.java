package etlbench.postgres;

/**
 * {@code session_replication_role = replica}, under which a session's own work fires no ordinary trigger, rule or event
 * trigger, and is not checked against foreign keys or deferrable keys. Other sessions are not affected.
 */
public final class ReplicaRole {
    private ReplicaRole() {}

    /** Holds for the rest of the session. Returns false if the role may not set it. */
    public static boolean enter(Session session) {
        return set(session, "SET session_replication_role = replica");
    }

    /** For a session that has entered. */
    public static void leave(Session session) {
        session.execute("RESET session_replication_role");
    }

    /** Chooses for the rest of the transaction. Returns false if the role may not. */
    public static boolean setLocally(Session session, boolean replica) {
        return set(session, "SET LOCAL session_replication_role = " + (replica ? "replica" : "origin"));
    }

    /** Managed services allow it in ways that the catalog does not show, so it is tried. */
    private static boolean set(Session session, String statement) {
        try {
            session.transaction(() -> session.execute(statement));
            return true;
        } catch (DatabaseFailure e) {
            if (!e.is("42501")) {
                throw e;
            }
            return false;
        }
    }
}
