package etlbench.copy;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.testing.Assume;
import etlbench.testing.TestServer;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/** Runs a mirror, after which {@code verify} must find the selection equal. */
final class Mirrors {
    private Mirrors() {}

    /** Returns what it announced. */
    static SchemaChanges run(Migration migration) {
        AtomicReference<SchemaChanges> changes = new AtomicReference<>();
        migration.copy(status -> {}).run(plan -> changes.set(plan.changes()));
        assertThat(migration.ledgers()).isEmpty();
        assertThat(migration.verification().differences()).isEmpty();
        return changes.get();
    }

    /** They need pg_dump, and a few roles on both sides. */
    static void prepareServers() {
        Assume.dumpPrograms();
        for (TestServer server : List.of(TestServer.source(), TestServer.target())) {
            List.of("alice", "bob", "keeper").forEach(role -> server.role(role, ""));
        }
    }
}
