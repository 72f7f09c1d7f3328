package etlbench.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import etlbench.failure.Failure;
import java.net.URL;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes a libpq or JDBC URL apart. No message repeats the URL, which may hold a password. */
final class ConnectionUrl {
    // The credentials run to the last @ before the path, since people paste passwords with a bare @ in them.
    private static final Pattern URL = Pattern.compile(
            "(?<jdbc>jdbc:)?postgres(?:ql)?://(?:(?<user>[^:/?]*)(?::(?<password>[^/]*))?@)?"
                    + "(?:\\[(?<ipv6>[^\\]]+)]|(?<host>[^:/?@]*))(?::(?<port>\\d*))?"
                    + "(?:/(?<dbname>[^?@]*))?(?:\\?(?<query>.*))?",
            Pattern.CASE_INSENSITIVE);
    private static final Set<String> FIELDS = Set.of("host", "port", "dbname", "user", "password");
    private static final Map<String, String> JDBC_NAMES = Map.of(
            "connectTimeout",
            "connect_timeout",
            "ApplicationName",
            "application_name",
            "channelBinding",
            "channel_binding");

    private static final Pattern KEYWORD =
            Pattern.compile("\\G\\s*(\\w+)\\s*=\\s*(?:'((?:[^'\\\\]|\\\\.)*+)'|(?!')((?:[^\\s\\\\]|\\\\.)*+))\\s*");

    private ConnectionUrl() {}

    /** Also reads libpq's other form, {@code host=a password='b c'}. */
    static Map<String, String> parseEitherForm(String connection, String origin) {
        if (connection.strip().matches("(?s)[\\w:]+://.*")) {
            return parse(connection, origin);
        }
        Map<String, String> settings = new HashMap<>();
        Matcher pair = KEYWORD.matcher(connection);
        int end = 0;
        while (pair.find()) {
            if (!isKnown(pair.group(1))) {
                throw unsupported(origin, pair.group(1));
            }
            settings.put(
                    pair.group(1),
                    requireNonNullElse(pair.group(2), pair.group(3)).replaceAll("\\\\(.)", "$1"));
            end = pair.end();
        }
        if (end < connection.length()) {
            throw Failure.refused(origin + " is not a connection string. Write host=... port=... dbname=... user=...,"
                    + " with single quotes around a value that holds a space.");
        }
        return settings;
    }

    /** The settings that the URL gives, under their libpq names. {@code origin} names the URL in messages. */
    static Map<String, String> parse(String url, String origin) {
        Matcher parts = URL.matcher(url.strip());
        if (!parts.matches()) {
            throw malformed(origin);
        }
        boolean jdbc = parts.group("jdbc") != null;
        Map<String, String> settings = new HashMap<>();
        for (String group : List.of("user", "password", "host", "ipv6", "port", "dbname")) {
            String value = parts.group(group);
            if (value != null && !value.isEmpty()) {
                settings.put(group.equals("ipv6") ? "host" : group, decode(value, false, origin));
            }
        }
        for (String parameter : requireNonNullElse(parts.group("query"), "").split("&")) {
            String[] pair = parameter.split("=", 2);
            String name = JDBC_NAMES.getOrDefault(pair[0], pair[0]);
            String value = pair.length == 2 ? decode(pair[1], jdbc, origin) : "";
            if (name.equals("ssl")) {
                if (!value.equals("false")) {
                    settings.putIfAbsent("sslmode", jdbc ? "verify-full" : "require");
                }
            } else if (isKnown(name)) {
                settings.put(name, value);
            } else if (pair.length == 2) {
                throw unsupported(origin, name);
            } else if (!name.isEmpty()) {
                throw malformed(origin);
            }
        }
        return settings;
    }

    private static boolean isKnown(String name) {
        return FIELDS.contains(name) || Endpoint.OPTION_VARIABLES.containsKey(name);
    }

    private static Failure unsupported(String origin, String name) {
        return Failure.refused(origin + " has the parameter " + name + ", which is not supported. Use: "
                + String.join(", ", new TreeSet<>(Endpoint.OPTION_VARIABLES.keySet())) + ".");
    }

    /** A plus sign is a space in a JDBC parameter, and itself everywhere else. */
    private static String decode(String text, boolean plusIsSpace, String origin) {
        try {
            return URLDecoder.decode(plusIsSpace ? text : text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw malformed(origin);
        }
    }

    private static Failure malformed(String origin) {
        return Failure.refused(origin + " is not a PostgreSQL URL. Write postgresql://user@host:port/database with one "
                + "host, and percent-encode any / or % in a password.");
    }
}
