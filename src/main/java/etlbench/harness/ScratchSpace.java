package etlbench.harness;

import static etlbench.postgres.Sql.identifier;
import static etlbench.postgres.Sql.literal;

import etlbench.failure.Failure;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Endpoint;
import etlbench.postgres.Fingerprint;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.progress.Progress;
import java.util.List;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The right to benchmark on a target server, and the databases that trials use there. It touches no others. */
final class ScratchSpace implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ScratchSpace.class);
    private static final String PREFIX = "bench_scratch_";
    private static final int RANDOM_DIGITS = 12;

    /** A database that is dropped when it is closed. */
    final class Database implements AutoCloseable {
        private final String name;

        private Database(String name) {
            this.name = name;
        }

        Endpoint endpoint() {
            return target.endpoint().withDatabase(name);
        }

        /** @param server what to call the server, if it refuses the definition */
        void define(String definition, String server) {
            try (Session session = Session.open(endpoint(), Side.TARGET)) {
                session.transaction(() -> session.execute(definition));
            } catch (DatabaseFailure e) {
                throw Failure.refused(server + " cannot hold the tables: " + e.getMessage(), e);
            }
        }

        void endSessions() {
            target.endSessions("datname = '" + name + "'");
        }

        @Override
        public void close() {
            // Ctrl-C may have left the flag set, and the database must go all the same.
            Thread.interrupted();
            endSessions();
            target.execute("DROP DATABASE IF EXISTS " + name);
            LOG.debug("Dropped {}", name);
        }
    }

    private final Server target;
    private final Session lockHolder;

    ScratchSpace(Server target, Progress progress) {
        this.target = target;
        this.lockHolder = Session.open(target.endpoint(), Side.TARGET);
        try {
            if (!lockHolder.holds("SELECT rolcreatedb OR rolsuper FROM pg_roles WHERE rolname = current_user")) {
                throw Failure.refused(
                        "Trials run in scratch databases, so the target's role needs CREATEDB. An administrator can run: ALTER ROLE "
                                + identifier(target.endpoint().user()) + " CREATEDB;");
            }
            lock();
            for (String name : dropLeftovers()) {
                progress.note("Dropped " + name + ", which a killed benchmark had left.");
            }
        } catch (RuntimeException e) {
            lockHolder.close();
            throw e;
        }
    }

    /** An advisory lock holds within one database, but pg_locks shows it to the whole server. */
    private void lock() {
        long key = Fingerprint.lockKey("benchmark");
        String others =
                "SELECT EXISTS (SELECT FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 1 AND pid <> pg_backend_pid()"
                        + " AND (classid::int8 << 32 | objid::int8) = " + key + ")";
        if (!lockHolder.holds("SELECT pg_try_advisory_lock(" + key + ")") || lockHolder.holds(others)) {
            throw Failure.refused("Another benchmark is running on "
                    + target.endpoint().address() + ", and each would distort the other. Wait for it to end.");
        }
    }

    /** An empty database that can hold text of this encoding. */
    Database create(String encoding) {
        String name = name(UUID.randomUUID().toString().replace("-", "").substring(0, RANDOM_DIGITS));
        boolean usual = target.ask(session -> session.holds(
                "SELECT pg_encoding_to_char(encoding) = ? FROM pg_database WHERE datname = 'template0'", encoding));
        String locale = target.ask(Session::version) >= 15
                ? " LOCALE_PROVIDER libc LOCALE 'C'"
                : " LC_COLLATE 'C' LC_CTYPE 'C'";
        target.execute("CREATE DATABASE " + name + " TEMPLATE template0"
                + (usual ? "" : " ENCODING " + literal(encoding) + locale));
        // It is about to hold a copy of rows that other roles may have no right to see.
        target.execute("REVOKE ALL ON DATABASE " + name + " FROM PUBLIC");
        LOG.debug("Created {}", name);
        return new Database(name);
    }

    /** The name ends in its own checksum. Unlike a comment, that is there from the moment the database is. */
    static String name(String random) {
        return PREFIX + random + "_" + Fingerprint.of(PREFIX + random);
    }

    private List<String> dropLeftovers() {
        List<String> leftovers = target
                .ask(session -> session.texts("SELECT datname FROM pg_database WHERE datname ~ '^" + PREFIX
                        + "[0-9a-f]{" + RANDOM_DIGITS + "}_' AND pg_has_role(datdba, 'USAGE')"))
                .stream()
                .filter(name -> name.equals(name(name.substring(PREFIX.length(), PREFIX.length() + RANDOM_DIGITS))))
                .toList();
        leftovers.forEach(name -> new Database(name).close());
        return leftovers;
    }

    @Override
    public void close() {
        Thread.interrupted();
        try (lockHolder) {
            // Ctrl-C may have come in the middle of a CREATE or a DROP.
            dropLeftovers();
        }
    }
}
