package etlbench.postgres;

import etlbench.failure.Failure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.jdbcurlresolver.PgPassParser;

/** Finds the endpoints. The first found wins: a URL flag, the environment, then the settings file. */
public final class ConnectionSettings {
    /** An endpoint and, for the user's eyes, where it came from. */
    public record Found(Endpoint endpoint, String origin) {}

    /** A set of variables, and what to call it. */
    public record Layer(String name, Map<String, String> variables) {
        Optional<String> get(String variable) {
            return Optional.ofNullable(variables.get(variable)).filter(value -> !value.isEmpty());
        }
    }

    private static final Map<String, String> FIELDS =
            Map.of("ADDRESS", "host", "PORT", "port", "DB", "dbname", "USER", "user", "PASS", "password");
    private static final List<String> SSL_MODES =
            List.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full");

    private final List<Layer> layers;

    public ConnectionSettings(List<Layer> layers) {
        this.layers = layers;
    }

    public static ConnectionSettings ofEnvironment() {
        return new ConnectionSettings(List.of(new Layer("the environment", System.getenv())));
    }

    public ConnectionSettings withFile(Path file) {
        List<Layer> more = new ArrayList<>(layers);
        more.add(new Layer(file.toString(), EnvFile.read(file)));
        return new ConnectionSettings(more);
    }

    public Found require(Side side, @Nullable String url) {
        return find(side, url)
                .orElseThrow(() -> Failure.refused("No " + side + " is set. Pass --" + side + " URL, or set "
                        + side.urlVariable + " or the " + side.prefix + "* variables in the environment or in .env."));
    }

    public Optional<Found> find(Side side, @Nullable String url) {
        Map<String, String> settings = new HashMap<>();
        Set<String> origins = new LinkedHashSet<>();
        if (url != null) {
            settings.putAll(ConnectionUrl.parse(url, "--" + side));
            origins.add("--" + side);
        } else {
            collect(side, settings, origins);
        }
        if (origins.isEmpty()) {
            return Optional.empty();
        }
        String origin = String.join(" and ", origins);
        return Optional.of(new Found(complete(side, settings, "The " + side + " from " + origin), origin));
    }

    /** The endpoint that libpq would make of a URL, or of {@code host=a port=1}. {@code origin} names it in messages. */
    public static Endpoint asLibpq(Side side, String connection, String origin) {
        return asLibpq(side, ConnectionUrl.parseEitherForm(connection, origin), origin);
    }

    /** The same for settings under their libpq names. One that is absent or empty comes from its PG* variable. */
    public static Endpoint asLibpq(Side side, Map<String, String> given, String origin) {
        Map<String, String> variables = new HashMap<>(System.getenv());
        variables.keySet().removeIf(name -> !name.startsWith("PG"));
        Layer environment = new Layer("the environment", variables);
        Map<String, String> settings = new HashMap<>(given);
        settings.values().removeIf(String::isEmpty);
        Map.of("host", "PGHOST", "port", "PGPORT", "dbname", "PGDATABASE")
                .forEach((name, variable) ->
                        environment.get(variable).ifPresent(value -> settings.putIfAbsent(name, value)));
        return new ConnectionSettings(List.of(environment)).complete(side, settings, origin);
    }

    /** Single variables fill in layer by layer, until a layer has a URL. */
    private void collect(Side side, Map<String, String> settings, Set<String> origins) {
        for (Layer layer : layers) {
            Optional<String> url = layer.get(side.urlVariable);
            if (url.isPresent()) {
                String origin = side.urlVariable + " in " + layer.name();
                ConnectionUrl.parse(url.get(), origin).forEach(settings::putIfAbsent);
                origins.add(origin);
                return;
            }
            for (Map.Entry<String, String> field : FIELDS.entrySet()) {
                Optional<String> value = layer.get(side.prefix + field.getKey());
                if (value.isPresent() && settings.putIfAbsent(field.getValue(), value.get()) == null) {
                    origins.add(layer.name());
                }
            }
        }
    }

    private Endpoint complete(Side side, Map<String, String> settings, String subject) {
        String host = settings.getOrDefault("host", "localhost");
        if (!host.matches("[\\w.:%-]+")) {
            throw Failure.refused(subject
                    + " needs one host name or IP address. Socket folders and lists of hosts are not supported.");
        }
        String port = settings.getOrDefault("port", Integer.toString(Endpoint.DEFAULT_PORT));
        if (!port.matches("[1-9]\\d{0,4}") || Integer.parseInt(port) > 65535) {
            throw Failure.refused(subject + " has the port " + port + ". A port is a number from 1 to 65535.");
        }
        String user = Optional.ofNullable(settings.get("user"))
                .or(() -> variable("PGUSER"))
                .orElse(System.getProperty("user.name"));
        String database = settings.getOrDefault("dbname", user);

        Map<String, String> options = new HashMap<>();
        Endpoint.OPTION_VARIABLES.forEach((name, variable) -> Optional.ofNullable(settings.get(name))
                .or(() -> variable(variable))
                .ifPresent(value -> options.put(name, value)));
        if (!SSL_MODES.contains(options.getOrDefault("sslmode", "prefer"))) {
            throw Failure.refused(subject + " has sslmode=" + options.get("sslmode") + ". Use one of: "
                    + String.join(", ", SSL_MODES) + ".");
        }

        // A password that was set beside one host is never sent to another.
        boolean sameHost = variable(side.prefix + "ADDRESS").orElse(host).equals(host);
        String password = Optional.ofNullable(settings.get("password"))
                .or(() -> sameHost ? variable(side.prefix + "PASS") : Optional.empty())
                .or(() -> variable("PGPASSWORD"))
                .or(() -> Optional.ofNullable(PgPassParser.getPassword(host, port, database, user)))
                .orElse("");
        return new Endpoint(host, Integer.parseInt(port), database, user, password, options);
    }

    private Optional<String> variable(String name) {
        for (Layer layer : layers) {
            Optional<String> value = layer.get(name);
            if (value.isPresent()) {
                return value;
            }
        }
        return Optional.empty();
    }
}
