package etlbench.method;

import static etlbench.postgres.Sql.identifier;
import static java.util.stream.Collectors.joining;

import etlbench.files.Folders;
import etlbench.postgres.ConnectionSettings;
import etlbench.postgres.Endpoint;
import etlbench.postgres.Endpoints;
import etlbench.postgres.Names;
import etlbench.postgres.Side;
import etlbench.postgres.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a method is asked to do.
 *
 * @param tables names that hold on both sides, quoted where SQL needs it
 * @param workFolder scratch space
 * @param file the rows of the one table, for a method that loads files; its suffix is its kind
 */
public record Job(Endpoint source, Endpoint target, List<String> tables, Path workFolder, Optional<Path> file) {
    /** The input of a method that reads the source's tables. */
    public static final String TABLE = "table";

    /** The other inputs: kinds of file. */
    public static final List<String> FILES = List.of("csv", "parquet", "hdf5");

    public String input() {
        return file.map(path -> path.toString().replaceFirst("(?s).*\\.", "")).orElse(TABLE);
    }

    /** The job as a method's process receives it. This writes the list of tables into the work folder. */
    public Map<String, String> toVariables() {
        Map<String, String> variables = new Endpoints(source, target).variables();
        Path list = workFolder.resolve("tables.txt");
        Folders.replace(
                list, tables.stream().map(name -> onOneLine(name) + "\n").collect(joining()));
        variables.put("TABLES_FILE", list.toString());
        Optional.ofNullable(source.options().get("application_name"))
                .ifPresent(name -> variables.put("PGAPPNAME", name));
        variables.put("WORK_DIR", workFolder.toString());
        variables.put("SOURCE_TABLE", tables.get(0));
        variables.put("TARGET_TABLE", tables.get(0));
        file.ifPresent(path -> variables.put("SOURCE_FILE", path.toString()));
        return variables;
    }

    private static String onOneLine(String table) {
        if (table.lines().count() == 1) {
            return table;
        }
        TableName name = Names.parse(table).orElseThrow();
        return name.schema().isEmpty() ? identifier(name.name()) : name.sql();
    }

    /** The job that this process was given. */
    public static Job fromEnvironment() throws IOException {
        ConnectionSettings settings = ConnectionSettings.ofEnvironment();
        return new Job(
                settings.require(Side.SOURCE, null).endpoint(),
                settings.require(Side.TARGET, null).endpoint(),
                Files.readAllLines(Path.of(System.getenv("TABLES_FILE"))),
                Path.of(System.getenv("WORK_DIR")),
                Optional.ofNullable(System.getenv("SOURCE_FILE")).map(Path::of));
    }
}
