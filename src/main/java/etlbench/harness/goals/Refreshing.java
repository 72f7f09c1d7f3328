package etlbench.harness.goals;

import static etlbench.postgres.Sql.identifier;

import etlbench.files.Home;
import etlbench.harness.process.Contest;
import etlbench.postgres.Endpoint;
import etlbench.postgres.Endpoints;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.postgres.Sql;
import etlbench.schema.DumpPrograms;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The ways to bring a copy of an application's database up to date, beside reloading it. Each of ours exits with 0 only
 * once it has compared both sides.
 */
final class Refreshing implements Contest {
    static final String SYNC = "bench copy --sync, 0.1% changed";
    static final String SYNC_ONE = "bench copy --sync, one row changed";
    static final String OVERWRITE = "bench copy --overwrite";
    static final String FRESH = "bench copy";
    static final String RELOAD = "pg_dump -j2, pg_restore -j2";

    private final Endpoints databases;
    private final Endpoint maintenance;
    private final DumpPrograms programs;

    /**
     * @param databases both empty
     * @param maintenance another database of the target's server
     */
    Refreshing(Endpoints databases, Endpoint maintenance) {
        this.databases = databases;
        this.maintenance = maintenance;
        try (Session source = Session.open(databases.source(), Side.TARGET)) {
            this.programs = DumpPrograms.forServer(source.version());
            source.execute(Sql.script(Refreshing.class, "shop"));
        }
    }

    /** The fresh copy comes first, so that those which need a full target find one. */
    @Override
    public Map<String, ProcessBuilder> commands() {
        Map<String, ProcessBuilder> commands = new LinkedHashMap<>();
        commands.put(FRESH, Contest.bench("copy"));
        commands.put(SYNC, Contest.bench("copy", "--sync"));
        commands.put(SYNC_ONE, Contest.bench("copy", "--sync"));
        commands.put(Verifying.OURS, Contest.bench("verify"));
        commands.put(OVERWRITE, Contest.bench("copy", "--overwrite"));
        commands.put(
                RELOAD,
                new ProcessBuilder(
                        "sh",
                        Home.methods().resolve("common/reload.sh").toString(),
                        programs.pgDump().toString(),
                        programs.pgRestore().toString()));
        commands.values().forEach(command -> command.environment().putAll(databases.variables()));
        return commands;
    }

    @Override
    public void prepare(String tool) {
        if (tool.equals(FRESH) || tool.equals(RELOAD)) {
            String database = identifier(databases.target().database());
            Session.executeOn(maintenance, "DROP DATABASE " + database);
            Session.executeOn(maintenance, "CREATE DATABASE " + database);
        } else if (tool.equals(SYNC)) {
            Session.executeOn(databases.source(), Sql.script(Refreshing.class, "shop-changes"));
        } else if (tool.equals(SYNC_ONE)) {
            Session.executeOn(databases.source(), "UPDATE public.orders SET total = total + 1 WHERE id = 500000");
        }
        // No run pays for the vacuum or the checkpoint that the one before it left owing.
        for (Endpoint side : List.of(databases.source(), databases.target())) {
            Session.executeOn(side, "VACUUM ANALYZE");
            Session.executeOn(side, "CHECKPOINT");
        }
    }
}
