package etlbench.sink;

import etlbench.failure.Failure;
import etlbench.postgres.Session;
import java.io.Serializable;
import java.security.SecureRandom;

/**
 * Lets writers on other machines into a job for a while. Such a guest may turn up at any time, even after the attempt
 * that sent it has died. So it first takes the locks by which it can be found and ended, and only then looks whether the
 * invitation still stands.
 *
 * @param key of the advisory lock that the host holds; the guests share the next
 */
public record Invitation(Ledger ledger, long key) implements Serializable {
    /** @param host one of the job's enlisted writers, so that the next attempt ends the invitation too */
    public static Invitation issue(Ledger ledger, Session host) {
        long key = new SecureRandom().nextLong(Long.MAX_VALUE);
        host.execute("SELECT pg_advisory_lock(" + key + ")");
        return new Invitation(ledger, key);
    }

    public void accept(Session guest) {
        ledger.enlist(guest);
        guest.execute("SELECT pg_advisory_lock_shared(" + (key + 1) + ")");
        if (!guest.holds("SELECT EXISTS (SELECT " + Ledger.holders(key) + ")")) {
            throw Failure.failed("The copy is not running on the server that answers as " + guest.endpoint() + ".");
        }
    }

    /** Ends the guests' sessions, and waits until they are gone. */
    public void withdraw(Session host) {
        host.execute("SELECT pg_advisory_unlock(" + key + ")");
        Ledger.endSessions(host, key + 1);
    }
}
