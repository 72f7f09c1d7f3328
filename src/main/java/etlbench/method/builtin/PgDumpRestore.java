package etlbench.method.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;

import etlbench.failure.Failure;
import etlbench.method.JavaMethod;
import etlbench.method.Job;
import etlbench.postgres.Names;
import etlbench.postgres.Programs;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.postgres.Sql;
import etlbench.postgres.TableName;
import etlbench.schema.DumpPrograms;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/**
 * {@code pg_dump} piped into {@code pg_restore}. Tables that have indexes are made anew without them, and get them back
 * after the rows and side by side, as in the restore of a whole dump.
 */
public final class PgDumpRestore implements JavaMethod {
    private static final Pattern TABLE_ENTRY = Pattern.compile("\\d+; \\d+ \\d+ (TABLE|SEQUENCE|DEFAULT) .*");
    private static final Pattern INDEX_ENTRY =
            Pattern.compile("\\d+; \\d+ \\d+ (INDEX|CONSTRAINT|CHECK CONSTRAINT) .*");

    @Override
    public String name() {
        return "pg_dump_restore";
    }

    @Override
    public String description() {
        return "pg_dump piped into pg_restore, with indexes built afterwards";
    }

    @Override
    public OptionalInt easiness() {
        return OptionalInt.of(5);
    }

    @Override
    public List<String> requires() {
        return List.of("pg_dump", "pg_restore");
    }

    @Override
    public Optional<String> obstacle(int sourceVersion) {
        try {
            DumpPrograms.forServer(sourceVersion);
            return Optional.empty();
        } catch (Failure e) {
            return Optional.of(e.getMessage());
        }
    }

    @Override
    public Optional<String> toolVersion(int sourceVersion) {
        String pgDump = DumpPrograms.forServer(sourceVersion).pgDump().toString();
        return Optional.of(Programs.run(new ProcessBuilder(pgDump, "--version")).text());
    }

    @Override
    public void run(Job job) throws IOException, InterruptedException {
        DumpPrograms programs;
        List<String> tables = new ArrayList<>();
        boolean remake;
        try (Session source = Session.open(job.source(), Side.SOURCE)) {
            programs = DumpPrograms.forServer(source.version());
            String named = Sql.oids(Names.resolve(source, job.tables()));
            String members =
                    "(SELECT t FROM unnest(%1$s) t UNION SELECT relid FROM unnest(%1$s) t, pg_partition_tree(t))"
                            .formatted(named);
            source.each(
                    "SELECT nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid IN "
                            + members,
                    row -> tables.add(
                            "--table=" + DumpPrograms.pattern(new TableName(row.getString(1), row.getString(2)))));
            // The values of sequences are no part of the job, and a role that may only read tables cannot have them.
            source.each(
                    "SELECT nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace JOIN pg_depend ON objid = c.oid"
                            + " WHERE relkind = 'S' AND refobjid IN " + members,
                    row -> tables.add("--exclude-table-data="
                            + DumpPrograms.pattern(new TableName(row.getString(1), row.getString(2)))));
            // A partition without its parent gets its indexes back as soon as it is attached.
            remake = source.holds("SELECT bool_or(relhasindex) AND NOT bool_or(relispartition AND oid = ANY (" + named
                    + ")) FROM pg_class WHERE oid IN " + members);
        }
        Path schema = job.workFolder().resolve("schema.dump");
        if (remake) {
            run(programs.dump(job.source(), with(tables, "--schema-only", "--no-sync", "--file=" + schema)));
            restoreEntries(programs, job, schema, TABLE_ENTRY, "--clean", "--if-exists");
        }

        run(
                programs.dump(job.source(), with(tables, "--data-only")),
                programs.restore(job.target(), List.of("--data-only")));
        if (remake) {
            restoreEntries(
                    programs,
                    job,
                    schema,
                    INDEX_ENTRY,
                    "--jobs=" + Runtime.getRuntime().availableProcessors());
        }
    }

    private static void restoreEntries(DumpPrograms programs, Job job, Path archive, Pattern entries, String... options)
            throws IOException, InterruptedException {
        String listing = Programs.run(new ProcessBuilder(programs.pgRestore().toString(), "--list", archive.toString()))
                .text();
        Path list = Files.write(
                job.workFolder().resolve("entries.txt"),
                listing.lines().filter(entries.asMatchPredicate()).toList());
        run(programs.restore(
                job.target(),
                with(List.of(options), "--no-owner", "--no-tablespaces", "--use-list=" + list, archive.toString())));
    }

    private static List<String> with(List<String> arguments, String... more) {
        List<String> all = new ArrayList<>(arguments);
        all.addAll(List.of(more));
        return all;
    }

    /** Runs a pipeline whose bytes never pass through this process. */
    private static void run(ProcessBuilder... pipeline) throws IOException, InterruptedException {
        for (int index = 0; index < pipeline.length - 1; index++) {
            pipeline[index].redirectError(ProcessBuilder.Redirect.INHERIT);
        }
        List<Process> processes = ProcessBuilder.startPipeline(List.of(pipeline));
        Process last = processes.get(processes.size() - 1);
        String messages = new String(last.getErrorStream().readAllBytes(), UTF_8);
        // From version 17, pg_restore sets a timeout that older servers lack, carries on, and then exits with 1.
        List<String> errors =
                messages.lines().filter(line -> line.contains("error:")).toList();
        boolean harmless =
                !errors.isEmpty() && errors.stream().allMatch(line -> line.contains("\"transaction_timeout\""));
        for (Process process : processes) {
            if (process.waitFor() != 0 && !(process.equals(last) && harmless)) {
                throw Failure.failed(messages + "pg_dump or pg_restore ended with exit code " + process.exitValue());
            }
        }
    }
}
