package etlbench.postgres;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** The two ends of a transfer, and the variables that describe each. */
public enum Side {
    SOURCE("ORIGIN_", "SOURCEDB"),
    TARGET("TARGET_", "TARGETDB");

    final String prefix;
    final String urlVariable;

    Side(String prefix, String urlVariable) {
        this.prefix = prefix;
        this.urlVariable = urlVariable;
    }

    /** The five variables that spell an endpoint out. */
    public Map<String, String> fields(Endpoint endpoint) {
        Map<String, String> variables = new LinkedHashMap<>();
        variables.put(prefix + "ADDRESS", endpoint.host());
        variables.put(prefix + "PORT", Integer.toString(endpoint.port()));
        variables.put(prefix + "DB", endpoint.database());
        variables.put(prefix + "USER", endpoint.user());
        variables.put(prefix + "PASS", endpoint.password());
        return variables;
    }

    /** The five fields and the URL. */
    public Map<String, String> variables(Endpoint endpoint) {
        Map<String, String> variables = fields(endpoint);
        variables.put(urlVariable, endpoint.url());
        return variables;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
