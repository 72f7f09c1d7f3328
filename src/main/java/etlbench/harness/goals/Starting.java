package etlbench.harness.goals;

import etlbench.harness.process.Contest;
import etlbench.postgres.Endpoints;
import etlbench.postgres.Session;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What bench takes when there is next to nothing to do, beside a JVM that does nothing at all.
 * A copy exits with 0 only once it has compared both sides.
 */
final class Starting implements Contest {
    static final String HELP = "bench --help";
    static final String FILL = "bench copy, ten rows";
    static final String CREATE = "bench copy, ten rows and their table";

    private static final String TABLE = "CREATE TABLE public.%s (id integer PRIMARY KEY, note text);";

    private final Endpoints databases;

    /** @param databases both empty */
    Starting(Endpoints databases) {
        this.databases = databases;
        for (String table : List.of("filled", "created")) {
            Session.executeOn(
                    databases.source(),
                    TABLE.formatted(table) + "INSERT INTO public." + table
                            + " SELECT n, 'row ' || n FROM generate_series(1, 10) n");
        }
    }

    @Override
    public Map<String, ProcessBuilder> commands() {
        Map<String, ProcessBuilder> commands = new LinkedHashMap<>();
        commands.put(HELP, Contest.bench("--help"));
        commands.put(CREATE, Contest.bench("copy", "--table", "created"));
        commands.put(FILL, Contest.bench("copy", "--table", "filled"));
        commands.put(
                "java --version",
                new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(), "--version"));
        commands.values().forEach(command -> command.environment().putAll(databases.variables()));
        return commands;
    }

    @Override
    public void prepare(String tool) {
        Session.executeOn(
                databases.target(), "DROP TABLE IF EXISTS public.filled, public.created;" + TABLE.formatted("filled"));
    }
}
