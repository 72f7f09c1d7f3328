package etlbench.harness;

import static etlbench.postgres.Sql.identifiers;

import etlbench.failure.Failure;
import etlbench.files.Home;
import etlbench.files.TemporaryFolder;
import etlbench.method.Job;
import etlbench.method.Method;
import etlbench.method.Methods;
import etlbench.postgres.Catalog;
import etlbench.postgres.Column;
import etlbench.postgres.Endpoint;
import etlbench.postgres.Programs;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.postgres.Table;
import etlbench.progress.Progress;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The tables of a benchmark as files, for {@code --from}. Each is written once, outside the clock. */
final class SourceFiles implements AutoCloseable {
    private final String input;
    private final Progress progress;
    private final TemporaryFolder folder = TemporaryFolder.create();
    private final Map<List<?>, Path> written = new HashMap<>();

    /** @param input {@link Job#TABLE}, or the kind of file */
    SourceFiles(String input, Progress progress) {
        this.input = input;
        this.progress = progress;
    }

    /** Empty when methods read the table itself. */
    Optional<Path> of(Endpoint source, String table) {
        return input.equals(Job.TABLE)
                ? Optional.empty()
                : Optional.of(written.computeIfAbsent(List.of(source.database(), table), key -> write(source, table)));
    }

    private Path write(Endpoint source, String table) {
        progress.note("Writing " + table + " as " + input + ".");
        Path file = folder.resolve(written.size() + "." + input);
        if (input.equals("csv")) {
            writeCsv(source, table, file);
        } else {
            writeWithPython(new Job(source, source, List.of(table), folder.resolve("work"), Optional.of(file)));
        }
        return file;
    }

    private static void writeCsv(Endpoint source, String name, Path file) {
        try (Session session = Session.open(source, Side.SOURCE);
                OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 16)) {
            Table table = Catalog.tablesNamed(session, List.of(name)).get(0);
            session.copyManager()
                    .copyOut(
                            "COPY (SELECT " + identifiers(Column.names(table.writableColumns())) + " FROM "
                                    + table.from() + ") TO STDOUT (FORMAT csv, HEADER)",
                            out);
        } catch (IOException | SQLException e) {
            throw Failure.failed("Cannot write " + name + " to " + file + ": " + e.getMessage(), e);
        }
    }

    /** Users' Parquet and HDF5 files come from pyarrow and pandas, so these do too. The script is built as a plugin is. */
    private void writeWithPython(Job job) {
        Method writer = new Methods(List.of(Home.methods().resolve("common/write_file"))).named("write_file");
        writer.obstacle(0).ifPresent(obstacle -> {
            throw Failure.refused("--from " + input + " " + obstacle + ".");
        });
        if (!writer.pendingBuild(false)
                .map(build -> Field.build(writer, build, progress))
                .orElse(true)) {
            throw Failure.refused("--from " + input + " needs pyarrow and pandas, which could not be installed.");
        }
        Programs.Output output = Programs.run(writer.launch(job).command(), Duration.ofDays(1));
        if (output.exitCode() != 0) {
            throw Failure.failed("Cannot write " + job.tables().get(0) + " as " + input + ": "
                    + job.source().redact(output.text()));
        }
    }

    @Override
    public void close() {
        folder.close();
    }
}
