package etlbench.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import etlbench.testing.TestServer;
import org.junit.jupiter.api.Test;

class SessionIT {
    @Test
    void aTransactionInWhichADeferredStatementFailedDoesNotPassForCommitted() {
        try (Session session = TestServer.target().database().open()) {
            Runnable forgiving = () -> {
                session.defer("CREATE TABLE t (id int); DROP TABLE missing");
                assertThatThrownBy(() -> session.transaction(() -> {})).hasMessageContaining("missing");
            };

            assertThatThrownBy(() -> session.transaction(forgiving)).isInstanceOf(DatabaseFailure.class);
            assertThat(session.holds("SELECT to_regclass('t') IS NULL")).isTrue();
        }
    }
}
