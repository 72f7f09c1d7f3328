package etlbench.schema;

import etlbench.failure.Failure;
import etlbench.postgres.Endpoint;
import etlbench.postgres.Programs;
import etlbench.postgres.TableName;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A {@code pg_dump} and the {@code pg_restore} beside it. */
public record DumpPrograms(Path pgDump, Path pgRestore, int version) {
    /** The oldest installed pair that can read a server of this major version. A newer one may write SQL that the server lacks. */
    public static DumpPrograms forServer(int serverVersion) {
        return forServer(serverVersion, Programs.installed("pg_dump"));
    }

    static DumpPrograms forServer(int serverVersion, List<Path> installed) {
        int newest = 0;
        DumpPrograms oldest = null;
        for (Path pgDump : installed) {
            Path pgRestore = pgDump.resolveSibling("pg_restore");
            int version =
                    Files.isExecutable(pgRestore) ? Programs.majorVersion(List.of(pgDump.toString(), "--version")) : 0;
            if (version > 0 && version >= serverVersion && (oldest == null || version < oldest.version())) {
                oldest = new DumpPrograms(pgDump, pgRestore, version);
                if (version == serverVersion) {
                    break;
                }
            }
            newest = Math.max(newest, version);
        }
        if (oldest != null) {
            return oldest;
        }
        String problem = newest == 0
                ? "pg_dump and pg_restore are not installed"
                : "pg_dump " + newest + " is older than the source server, " + serverVersion;
        throw Failure.refused(
                problem + "; install PostgreSQL's client programs (postgresql-client, or libpq in Homebrew)");
    }

    /** The password travels in the environment, where other users cannot read it. */
    public ProcessBuilder dump(Endpoint source, List<String> arguments) {
        ProcessBuilder dump = connected(pgDump, source, arguments);
        dump.command().addAll(List.of("--format=custom", "--compress=0"));
        return dump;
    }

    public ProcessBuilder restore(Endpoint target, List<String> arguments) {
        ProcessBuilder restore = connected(pgRestore, target, arguments);
        // An empty connection string: connect, with every setting from the environment.
        restore.command().add("--dbname=postgresql://");
        return restore;
    }

    private static ProcessBuilder connected(Path program, Endpoint endpoint, List<String> arguments) {
        ProcessBuilder builder = new ProcessBuilder(program.toString(), "--no-password");
        builder.command().addAll(arguments);
        builder.environment().keySet().removeAll(List.of("PGHOSTADDR", "PGSERVICE"));
        builder.environment().putAll(endpoint.libpqVariables());
        builder.environment().put("LC_ALL", "C");
        return builder;
    }

    /** A pattern for {@code --table} that matches this name and no other. */
    public static String pattern(TableName table) {
        return '"' + table.schema().replace("\"", "\"\"") + "\".\""
                + table.name().replace("\"", "\"\"") + '"';
    }
}
