package etlbench.postgres;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;

/** Where rows come from, and where they go. */
public record Endpoints(Endpoint source, Endpoint target) implements Serializable {
    public boolean areLoopback() {
        return source.isLoopback() && target.isLoopback();
    }

    /** The text with both passwords starred out, the longer first since it may hold the shorter. */
    public String redact(String text) {
        return source.password().length() > target.password().length()
                ? target.redact(source.redact(text))
                : source.redact(target.redact(text));
    }

    /** The environment in which bench and its plugins find both. It holds the passwords. */
    public Map<String, String> variables() {
        Map<String, String> variables = new HashMap<>(Side.SOURCE.variables(source));
        variables.putAll(Side.TARGET.variables(target));
        return variables;
    }
}
