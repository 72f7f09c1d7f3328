package etlbench.postgres;

import static etlbench.postgres.Sql.literal;

import etlbench.failure.Failure;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A session on the source inside a snapshot that another session holds. */
public final class SnapshotReader {
    private final Session session;
    private final Set<Long> locked = new HashSet<>();

    public SnapshotReader(Session session) {
        this.session = session;
    }

    public Session session() {
        return session;
    }

    /** The snapshot is also unknown once its holder is lost, so a caller asks the holder before it believes the failure. */
    public void join(String snapshot) {
        try {
            session.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SET TRANSACTION SNAPSHOT " + literal(snapshot));
        } catch (DatabaseFailure e) {
            throw e.is("22023") || e.is("42704")
                    ? Failure.refused(
                            "The source's connections do not all reach one server, so they cannot share a snapshot. Name one instance, not a load balancer.",
                            e)
                    : e;
        }
    }

    /**
     * False if someone's DDL waits for the holder's lock on one of the tables. This session's own request would queue
     * behind that for ever, so the holder must do the reading.
     */
    public boolean lock(List<Table> tables) {
        Map<Long, String> wanted = new LinkedHashMap<>();
        for (Table table : tables) {
            if (!locked.contains(table.oid())) {
                wanted.put(table.oid(), table.from());
            }
        }
        if (wanted.isEmpty()) {
            return true;
        }
        try {
            session.execute("SAVEPOINT locking; LOCK TABLE " + String.join(", ", wanted.values())
                    + " IN ACCESS SHARE MODE NOWAIT; RELEASE locking");
        } catch (DatabaseFailure e) {
            if (!e.is("55P03")) {
                throw e;
            }
            session.execute("ROLLBACK TO locking; RELEASE locking");
            return false;
        }
        locked.addAll(wanted.keySet());
        return true;
    }
}
