package etlbench.report;

import etlbench.failure.Failure;
import etlbench.results.Crash;
import etlbench.results.MethodResult;
import etlbench.results.Results;
import etlbench.results.Sample;
import etlbench.results.Status;
import etlbench.results.Trial;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Results from a CSV history, which needs no more than its first eight columns. */
final class CsvResults {
    private static final Pattern STATUS =
            Pattern.compile("(?is)(PASS|FAIL|SKIP|UNVERIFIED)(?:ED|PED)?\\b[ :]*\\(?(.*?)\\)?");
    private static final Pattern SIZE = Pattern.compile("(?i)([\\d.,]+) ?([kmgt]?)(i?)b");
    private static final Pattern GROUPED = Pattern.compile("\\d{1,3}([,.' \u00a0\u202f]\\d{3}){1,4}");

    private CsvResults() {}

    /** One for each dataset, with each method's quickest PASS or else its last attempt. */
    static List<Results> read(Path file) {
        CsvHistory history = CsvHistory.read(file);
        Map<String, Map<String, MethodResult>> datasets = new LinkedHashMap<>();
        for (int index = 0; index < history.rows().size(); index++) {
            Row row = new Row(file, history, index);
            if (row.cells().stream().anyMatch(cell -> !cell.isBlank())) {
                MethodResult method = row.method();
                datasets.computeIfAbsent(row.required("dataset"), name -> new LinkedHashMap<>())
                        .merge(method.name(), method, CsvResults::better);
            }
        }
        if (datasets.isEmpty()) {
            throw Failure.refused(file + " has no rows of results.");
        }
        return datasets.entrySet().stream()
                .map(dataset -> Results.unattributed(
                        file.toString(),
                        dataset.getKey(),
                        List.copyOf(dataset.getValue().values())))
                .toList();
    }

    private static MethodResult better(MethodResult earlier, MethodResult later) {
        Function<MethodResult, Double> seconds =
                method -> method.passed(Trial::seconds).map(Sample::median).orElse(Double.MAX_VALUE);
        MethodResult merged = earlier.followedBy(later);
        MethodResult kept = seconds.apply(earlier) < seconds.apply(later) ? earlier : merged;
        return merged.crash() == null ? kept : kept.with(merged.crash());
    }

    private record Row(Path file, CsvHistory history, int index) {
        List<String> cells() {
            return history.rows().get(index);
        }

        MethodResult method() {
            Status status = status();
            Optional<Double> seconds = decimal("duration_s");
            if (seconds.isEmpty() && status.equals(Status.PASS)) {
                throw broken("duration_s", "a number");
            }
            List<Trial> trials =
                    seconds
                            .filter(any -> status.kind() != Status.Kind.SKIP)
                            .map(duration -> trial(status, duration))
                            .stream()
                            .toList();
            return new MethodResult(
                    required("method"),
                    "",
                    text("version").orElse(null),
                    List.of(),
                    text("checkpoint").map(Boolean::valueOf).orElse(null),
                    count("easiness").map(Long::intValue).orElse(null),
                    trials.isEmpty() ? status : null,
                    trials,
                    Stream.of(Crash.Verdict.values())
                            .filter(verdict -> verdict.name()
                                    .equalsIgnoreCase(text("crash").orElse("")))
                            .map(verdict -> new Crash(
                                    verdict, null, decimal("crash_rewritten").orElse(null), "", null))
                            .findFirst()
                            .orElse(null));
        }

        private Trial trial(Status status, double seconds) {
            return new Trial(
                    1,
                    status,
                    seconds,
                    // A run that ended before the first look at it was written down as 0.
                    decimal("peak_mem_mib")
                            .filter(peak -> peak > 0)
                            .map(peak -> Math.round(peak * (1 << 20)))
                            .orElse(null),
                    List.of(),
                    decimal("client_cpu_s").orElse(null),
                    decimal("source_cpu_s").orElse(null),
                    decimal("target_cpu_s").orElse(null),
                    null,
                    text("image_size").map(this::bytes).orElse(null),
                    count("source_count").orElse(0L),
                    count("target_count").orElse(null),
                    null,
                    List.of(),
                    null);
        }

        private Status status() {
            Matcher status = STATUS.matcher(required("status"));
            if (!status.matches()) {
                throw broken("status", "PASS, FAIL, SKIP or UNVERIFIED");
            }
            Status.Kind kind = Status.Kind.valueOf(status.group(1).toUpperCase(Locale.ROOT));
            return kind == Status.Kind.PASS ? Status.PASS : new Status(kind, status.group(2));
        }

        /** Docker counts in powers of 1,000. */
        private long bytes(String written) {
            Matcher size = SIZE.matcher(written);
            if (!size.matches()) {
                throw broken("image_size", "a size such as 31.1MiB");
            }
            int power = size.group(2).isEmpty()
                    ? 0
                    : 1 + "kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT));
            return Math.round(decimal("image_size", size.group(1))
                    * Math.pow(size.group(3).isEmpty() ? 1000 : 1024, power));
        }

        private Optional<Double> decimal(String column) {
            return text(column).map(written -> decimal(column, written));
        }

        /** Spreadsheets separate with semicolons where they write a decimal comma. Elsewhere 1,234 could be either. */
        private double decimal(String column, String written) {
            boolean decimalComma = history.separator() == ';' || !written.matches("[1-9]\\d{0,2},\\d{3}");
            String plain = decimalComma ? written.replace(',', '.') : written;
            if (!plain.matches("(\\d{1,12}(\\.\\d*)?|\\.\\d+)([eE][-+]?0*\\d)?")) {
                throw broken(column, "a plain number such as 1234.5");
            }
            return Double.parseDouble(plain);
        }

        private Optional<Long> count(String column) {
            return text(column)
                    .map(written -> GROUPED.matcher(written).matches()
                            ? Long.parseLong(written.replaceAll("\\D", ""))
                            : Math.round(decimal(column, written)));
        }

        String required(String column) {
            return text(column).orElseThrow(() -> broken(column, "a value"));
        }

        private Optional<String> text(String column) {
            return Optional.of(cell(column)).filter(cell -> !cell.matches("(?i)|-|n/?a"));
        }

        private String cell(String column) {
            return CsvReport.unguarded(
                    cells().get(history.header().indexOf(column)).strip());
        }

        private Failure broken(String column, String expected) {
            return Failure.refused(file + ", row " + (index + 1) + " below the header: " + column + " should be "
                    + expected + (cell(column).isEmpty() ? ", and is missing." : ", and is '" + cell(column) + "'."));
        }
    }
}
