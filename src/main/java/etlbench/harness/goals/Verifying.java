package etlbench.harness.goals;

import etlbench.files.Home;
import etlbench.harness.process.Contest;
import etlbench.postgres.Endpoints;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * {@code bench verify} beside the usual check: a sum of the hashes of each row's text, taken on both servers at once.
 * Both compare only rows, and each exits with 0 only if it finds them equal, as they are.
 */
record Verifying(Endpoints databases, String table) implements Contest {
    static final String OURS = "bench verify";
    static final String RIVAL = "row::text";

    @Override
    public Map<String, ProcessBuilder> commands() {
        Map<String, ProcessBuilder> commands = new LinkedHashMap<>();
        commands.put(OURS, Contest.bench("verify", "--rows-only", "--table", table));
        commands.put(
                RIVAL,
                new ProcessBuilder(
                        "sh", Home.methods().resolve("common/verify-as-text.sh").toString(), table));
        commands.values().forEach(command -> command.environment().putAll(databases.variables()));
        return commands;
    }
}
