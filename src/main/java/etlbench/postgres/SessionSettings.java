package etlbench.postgres;

import java.util.List;

/** The settings of every session, so that no role's or database's defaults change what is read or written. */
final class SessionSettings {
    private record Setting(String name, String value, int sinceVersion) {}

    private static final List<Setting> SETTINGS = List.of(
            // Long reads and idle snapshot holders are the job, not a fault.
            new Setting("statement_timeout", "0", 12),
            new Setting("lock_timeout", "0", 12),
            new Setting("idle_in_transaction_session_timeout", "0", 12),
            new Setting("idle_session_timeout", "0", 14),
            new Setting("transaction_timeout", "0", 17),
            // A server must notice a vanished client, which would otherwise keep its locks.
            new Setting("tcp_keepalives_idle", "30", 12),
            new Setting("tcp_keepalives_interval", "10", 12),
            new Setting("tcp_keepalives_count", "3", 12),
            // One exact text form for every value.
            new Setting("DateStyle", "'ISO, YMD'", 12),
            new Setting("IntervalStyle", "postgres", 12),
            new Setting("TimeZone", "'UTC'", 12),
            new Setting("extra_float_digits", "3", 12),
            new Setting("bytea_output", "hex", 12),
            new Setting("lc_monetary", "'C'", 12),
            new Setting("xmloption", "content", 12),
            new Setting("array_nulls", "on", 12),
            new Setting("standard_conforming_strings", "on", 12),
            new Setting("quote_all_identifiers", "off", 12),
            // Names come back qualified, and nobody's function can stand in for a built-in one.
            new Setting("search_path", "pg_catalog", 12),
            // A policy that would hide rows becomes an error.
            new Setting("row_security", "off", 12),
            // A scan starts at the first page, so that an unchanged table reads in the same order twice.
            new Setting("synchronize_seqscans", "off", 12),
            // pgjdbc does not read during COPY IN, so a notice for every row would fill the socket and hang both ends.
            new Setting("client_min_messages", "error", 12),
            new Setting("default_transaction_isolation", "'read committed'", 12),
            // Compiling takes longer than our catalog queries run.
            new Setting("jit", "off", 12));

    // Exit code 0 must survive a crash. Every other value waits for the disk already, and some for a standby too.
    // A job's own SQL may write to its source, so this is for both sides.
    private static final String DURABLE_COMMITS =
            "SELECT set_config('synchronous_commit', 'local', false) WHERE current_setting('synchronous_commit') = 'off';";

    private SessionSettings() {}

    static String statements(Side side, int serverVersion) {
        StringBuilder sql = new StringBuilder();
        for (Setting setting : SETTINGS) {
            if (serverVersion >= setting.sinceVersion()) {
                sql.append("SET ")
                        .append(setting.name())
                        .append(" = ")
                        .append(setting.value())
                        .append(';');
            }
        }
        return sql + DURABLE_COMMITS + "SET default_transaction_read_only = " + (side == Side.SOURCE ? "on" : "off");
    }
}
