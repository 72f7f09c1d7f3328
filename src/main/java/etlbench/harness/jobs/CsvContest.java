package etlbench.harness.jobs;

import etlbench.files.Folders;
import etlbench.format.Words;
import etlbench.harness.process.Contest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.parquet.format.Util;

/** One of the {@code bench csv} commands against pandas and DuckDB. */
record CsvContest(JobBenchmark.Work work, SampleFile sample, Path schema, Path python) implements Contest {
    private static final String ROWS = "100000";
    private static final Pattern TOTAL = Pattern.compile("\"total_rows\": ?(\\d+)");

    @Override
    public Map<String, ProcessBuilder> commands() {
        ProcessBuilder ours = switch (work) {
            case PARTITION -> Contest.bench("csv", "partition", "--partition-size", ROWS);
            case SEARCH -> Contest.bench("csv", "search", "--pattern", SampleFile.PATTERN);
            default ->
                Contest.bench(
                        "csv",
                        "transform",
                        "--transform-type",
                        work.toString(),
                        "--segment-size",
                        ROWS,
                        "--schema-path",
                        schema.toString());
        };
        ours.command().addAll(List.of("--file-path", sample.path().toString()));
        Map<String, ProcessBuilder> commands = new LinkedHashMap<>(Map.of("bench", ours));
        for (String rival : work == JobBenchmark.Work.PARTITION ? List.of("pandas") : List.of("pandas", "duckdb")) {
            String script =
                    JobBenchmark.rivals().resolve("with_" + rival + ".py").toString();
            commands.put(
                    rival,
                    new ProcessBuilder(
                            python.toString(),
                            script,
                            work.toString(),
                            sample.path().toString(),
                            ".",
                            ROWS,
                            SampleFile.PATTERN));
        }
        return commands;
    }

    @Override
    public boolean isRight(Path folder) throws IOException {
        long rows = 0;
        for (Path file : Folders.files(List.of(folder))) {
            rows += file.getFileName().toString().startsWith(".") ? 0 : rows(file);
        }
        return rows == (work == JobBenchmark.Work.SEARCH ? sample.matches() : sample.rows());
    }

    /** No value in the sample holds a brace or a line break. */
    private long rows(Path file) throws IOException {
        return switch (work) {
            case PARTITION ->
                TOTAL.matcher(Files.readString(file))
                        .results()
                        .mapToLong(total -> Long.parseLong(total.group(1)) - 1)
                        .sum();
            case JSON -> count(Files.readAllBytes(file), '{');
            case PARQUET -> parquetRows(Files.readAllBytes(file));
            default -> count(Files.readAllBytes(file), '\n') - 1;
        };
    }

    private static long count(byte[] bytes, char wanted) {
        long count = 0;
        for (int at = 0; at < bytes.length; at += Long.BYTES) {
            count += Long.bitCount(Words.matches(Words.at(bytes, at, bytes.length), wanted));
        }
        return count;
    }

    private static long parquetRows(byte[] file) throws IOException {
        int end = file.length - 2 * Integer.BYTES;
        int length = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(end);
        return Util.readFileMetaData(new ByteArrayInputStream(file, end - length, length))
                .getNum_rows();
    }
}
