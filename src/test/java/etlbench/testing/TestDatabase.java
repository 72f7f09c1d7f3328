package etlbench.testing;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.postgres.Catalog;
import etlbench.postgres.Endpoint;
import etlbench.postgres.Programs;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.postgres.Table;
import java.util.List;

/** A database on a test server. Each call has a session of its own, with the usual search path. */
public record TestDatabase(Endpoint endpoint) {
    public Session open() {
        Session session = Session.open(endpoint, Side.TARGET);
        session.execute("SET search_path = public; SET row_security = on");
        return session;
    }

    public TestDatabase execute(String sql) {
        try (Session session = open()) {
            session.execute(sql);
        }
        return this;
    }

    public List<String> texts(String sql) {
        try (Session session = open()) {
            return session.texts(sql);
        }
    }

    public String text(String sql) {
        return texts(sql).get(0);
    }

    public long number(String sql) {
        return Long.parseLong(text(sql));
    }

    /** Every row as text, in order: a check that shares no code with the digests. */
    public List<String> rows(String table) {
        return texts("SELECT t::text FROM " + table + " t ORDER BY t::text COLLATE \"C\"");
    }

    public TestDatabase as(String role) {
        return new TestDatabase(new Endpoint(
                endpoint.host(), endpoint.port(), endpoint.database(), role, endpoint.password(), endpoint.options()));
    }

    public Table table(String name) {
        try (Session session = Session.open(endpoint, Side.SOURCE)) {
            return Catalog.tablesNamed(session, List.of(name)).get(0);
        }
    }

    /** Runs one of PostgreSQL's client programs against it, and returns what that printed. */
    public String run(String... command) {
        ProcessBuilder program = new ProcessBuilder(command);
        program.environment().putAll(endpoint.libpqVariables());
        Programs.Output output = Programs.run(program);
        assertThat(output.exitCode()).as(output.text()).isZero();
        return output.text();
    }
}
