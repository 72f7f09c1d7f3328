package etlbench.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.net.URLEncoder;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * One database, and how to reach it.
 *
 * @param password empty when there is none
 * @param options further settings under their libpq names, such as {@code sslmode}
 */
public record Endpoint(
        String host, int port, String database, String user, String password, Map<String, String> options)
        implements Serializable {
    public static final int DEFAULT_PORT = 5432;

    /** The libpq settings that are understood, each with the variable that libpq reads it from. */
    static final Map<String, String> OPTION_VARIABLES = Map.of(
            "sslmode", "PGSSLMODE",
            "sslrootcert", "PGSSLROOTCERT",
            "sslcert", "PGSSLCERT",
            "sslkey", "PGSSLKEY",
            "channel_binding", "PGCHANNELBINDING",
            "connect_timeout", "PGCONNECT_TIMEOUT",
            "application_name", "PGAPPNAME",
            "options", "PGOPTIONS");

    public Endpoint {
        options = Collections.unmodifiableMap(new TreeMap<>(options));
    }

    public Endpoint withDatabase(String otherDatabase) {
        return new Endpoint(host, port, otherDatabase, user, password, options);
    }

    public Endpoint withOption(String name, String value) {
        Map<String, String> changed = new HashMap<>(options);
        changed.put(name, value);
        return new Endpoint(host, port, database, user, password, changed);
    }

    /** Judged by the spelling alone, so that asking needs no network. */
    public boolean isLoopback() {
        return host.equalsIgnoreCase("localhost") || host.equals("::1") || host.matches("127(\\.\\d{1,3}){3}");
    }

    /** A {@code postgresql://} URL. It holds the password, so it belongs in an environment and nowhere else. */
    public String url() {
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        options.forEach((name, value) -> query.add(name + "=" + encode(value)));
        String credentials = encode(user) + (password.isEmpty() ? "" : ":" + encode(password));
        return "postgresql://" + credentials + "@" + address() + "/" + encode(database) + query;
    }

    /** The environment in which psql, pg_dump and their kin connect here. */
    public Map<String, String> libpqVariables() {
        Map<String, String> variables = new HashMap<>(Map.of(
                "PGHOST",
                host,
                "PGPORT",
                Integer.toString(port),
                "PGDATABASE",
                database,
                "PGUSER",
                user,
                "PGPASSWORD",
                password,
                "PGAPPNAME",
                "bench"));
        options.forEach((name, value) -> variables.put(requireNonNull(OPTION_VARIABLES.get(name)), value));
        return variables;
    }

    /** The text with this endpoint's password starred out. */
    public String redact(String text) {
        return password.isEmpty() ? text : text.replace(encode(password), "***").replace(password, "***");
    }

    public String address() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }

    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    @Override
    public String toString() {
        return user + "@" + address() + "/" + database;
    }
}
