package etlbench.copy;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Session;
import etlbench.testing.TestDatabase;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;

/** A session that keeps writing rows with negative IDs into the target of {@link Refresh}, through every crash. */
final class OtherTenant implements AutoCloseable {
    // The second customer's delete must cascade to a sale, and that must be audited.
    private static final String WRITE = """
            INSERT INTO tenants.customer VALUES (-%1$d, 1, 'kept %1$d'), (-%1$d - 1, 1, 'deleted %1$d');
            INSERT INTO tenants.sale VALUES (-%1$d, 1, -%1$d), (-%1$d - 1, 1, -%1$d - 1);
            DELETE FROM tenants.customer WHERE id = -%1$d - 1""";
    private static final String WHOLE = """
            SELECT -c.id FROM tenants.customer c JOIN tenants.sale s USING (id) JOIN public.audit a ON a.id = c.id - 1
            WHERE c.tenant = 1 AND NOT EXISTS (SELECT FROM tenants.sale WHERE id = c.id - 1)""";

    private final TestDatabase target;
    private final List<String> committed = new CopyOnWriteArrayList<>();
    private final Background writing;
    private volatile boolean closed;

    OtherTenant(TestDatabase target) {
        this.target = target;
        this.writing = new Background(this::write);
    }

    private void write() {
        int id = 0;
        while (!closed) {
            try (Session session = target.open()) {
                while (!closed) {
                    LockSupport.parkNanos(40_000_000);
                    id += 2;
                    session.execute(WRITE.formatted(id));
                    committed.add(Integer.toString(id));
                }
            } catch (DatabaseFailure e) {
                if (!e.isTransient()) {
                    throw e;
                }
                LockSupport.parkNanos(40_000_000);
            }
        }
    }

    void assertNothingIsLost() {
        List<String> expected = List.copyOf(committed);
        assertThat(expected).isNotEmpty();
        assertThat(Set.copyOf(target.texts(WHOLE)).containsAll(expected))
                .as("every committed write of the other tenant is there, with its cascade and its audit row")
                .isTrue();
    }

    @Override
    public void close() {
        closed = true;
        writing.join();
    }
}
