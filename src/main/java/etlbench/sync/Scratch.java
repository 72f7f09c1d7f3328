package etlbench.sync;

import etlbench.postgres.Session;
import etlbench.postgres.TableName;

/**
 * Tables of our own, made and dropped within the transaction that applies a change. No other session sees them.
 *
 * @param schema exists, and goes before that transaction commits
 */
public record Scratch(Session target, String schema) {
    /** Shared by all tables, since each one that is made takes a place in the server's lock table. */
    public void create() {
        target.defer("""
                CREATE UNLOGGED TABLE %1$s (number int, heap oid, position tid, key text, referenced text[]);
                CREATE UNLOGGED TABLE %2$s (number int, heap oid, position tid);
                CREATE INDEX ON %1$s (number); CREATE INDEX ON %2$s (number)""".formatted(outgoing(), written()));
    }

    /** The target's rows that go or change, with their keys and the values that foreign keys may refer to. */
    String outgoing() {
        return schema + ".outgoing";
    }

    /** The rows that were inserted or updated. */
    String written() {
        return schema + ".written";
    }

    /** The source's rows that one table lacks. */
    TableName incoming(int number) {
        return new TableName(schema, "incoming_" + number);
    }
}
