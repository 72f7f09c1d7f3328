package etlbench.dataset;

import static java.util.stream.Collectors.joining;

import etlbench.failure.Failure;
import etlbench.postgres.Sql;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The built-in datasets, by name. */
public final class Datasets {
    public static final long FULL_ROWS = 41_011_955;

    private static final long MOST_ROWS = 1_000_000_000;
    private static final int MANY_TABLES = 1000;
    private static final Pattern SIZE = Pattern.compile("(\\d{1,12}(?:\\.\\d{1,6})?)([km]?)");
    private static final String UPRN_TABLE = """
            CREATE TABLE %s (
                uprn bigint NOT NULL, x_coordinate float8 NOT NULL, y_coordinate float8 NOT NULL,
                latitude float8 NOT NULL, longitude float8 NOT NULL%s);""";

    private Datasets() {}

    /** @param dataFolders where the real UPRN file may be */
    public static Dataset named(String written, List<Path> dataFolders) {
        String name = written.strip().toLowerCase(Locale.ROOT);
        return switch (name) {
            case "full" -> uprn(name, "os_open_uprn", "", OptionalLong.empty(), dataFolders);
            case "geo" ->
                uprn(
                        name,
                        "os_open_uprn_geo",
                        ", wkb geometry(Point, 4326) GENERATED ALWAYS AS (ST_SetSRID(ST_MakePoint(longitude, latitude), 4326)) STORED",
                        OptionalLong.of(2_000_000),
                        dataFolders);
            case "indexed" -> scripted(name, "bench_indexed", 3_000_000, 250_000);
            case "wide" -> scripted(name, "bench_wide", 10_000, 1000);
            case "events" -> scripted(name, "bench_events", 4_000_000, 500_000);
            case "readings" -> scripted(name, "bench_readings", 5_000_000, 500_000);
            case "types" -> scripted(name, "bench_types", 3000, 3000);
            case "many" -> many();
            default ->
                uprn(name, "os_open_uprn_" + name.replace('.', '_'), "", OptionalLong.of(rows(name)), dataFolders);
        };
    }

    private static long rows(String name) {
        Matcher size = SIZE.matcher(name);
        if (!size.matches()) {
            throw Failure.refused(
                    "There is no dataset " + name
                            + ". Choose full, geo, indexed, wide, many, events, readings, types, or a number of rows such as 100k or 2m.");
        }
        int exponent = size.group(2).isEmpty() ? 0 : size.group(2).equals("k") ? 3 : 6;
        BigDecimal rows = new BigDecimal(size.group(1)).movePointRight(exponent).stripTrailingZeros();
        if (rows.scale() > 0 || rows.signum() == 0 || rows.compareTo(BigDecimal.valueOf(MOST_ROWS)) > 0) {
            throw Failure.refused("The dataset " + name + " must be a whole number of rows, from 1 to 1000m.");
        }
        return rows.longValueExact();
    }

    private static Dataset uprn(String name, String table, String geometry, OptionalLong rows, List<Path> dataFolders) {
        long generated = rows.orElse(FULL_ROWS);
        Dataset.Contents contents = UprnFile.find(dataFolders)
                .<Dataset.Contents>map(file -> new UprnFile(file, table, rows.orElse(Long.MAX_VALUE)))
                .orElseGet(() -> new GeneratedRows(
                        Sql.script(Datasets.class, "uprn").replace(":table", table), generated, 1_000_000));
        String extension = geometry.isEmpty() ? "" : "CREATE EXTENSION IF NOT EXISTS postgis;";
        return new Dataset(name, List.of(table), extension + UPRN_TABLE.formatted(table, geometry), "", contents);
    }

    /** A script has three sections: the table, its rows and its indexes. */
    private static Dataset scripted(String name, String table, long rows, long batchRows) {
        String[] sections = sections(name);
        return new Dataset(
                name, List.of(table), sections[0], sections[2], new GeneratedRows(sections[1], rows, batchRows));
    }

    private static Dataset many() {
        String[] sections = sections("many");
        List<String> tables = IntStream.rangeClosed(1, MANY_TABLES)
                .mapToObj(number -> "bench_many_" + number)
                .toList();
        UnaryOperator<String> forEach = sql ->
                tables.stream().map(table -> sql.replace(":table", table)).collect(joining());
        return new Dataset(
                "many",
                tables,
                forEach.apply(sections[0]),
                forEach.apply(sections[2]),
                new GeneratedRows(forEach.apply(sections[1]), 200, 200));
    }

    private static String[] sections(String name) {
        return Sql.script(Datasets.class, name).split("(?m)^-- (Rows|Indexes)$", -1);
    }
}
