package etlbench.load;

import static etlbench.postgres.Sql.identifier;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import etlbench.postgres.Session;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the client encodes equals, bit for bit, what the server's input functions make of the same text. */
class EncodingIT {
    private static final int VALUES = Integer.getInteger("values", 1500);
    private static final List<String> ZONES =
            List.of("", "", " Z", " UTC", "+05:30", "-08", "+00", "-03:30", "+0100", " America/New_York");

    private final Random random = new Random(Long.getLong("seed", 7));

    @TempDir
    Path folder;

    private String digits(int most) {
        return random.ints(1 + random.nextInt(most), 0, 14)
                .mapToObj(digit -> "" + (digit > 9 ? 0 : digit))
                .collect(joining());
    }

    private String oneOf(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private String decimal(int whole, int fraction, int exponent) {
        return oneOf("", "", "-", "+")
                + oneOf(
                        digits(whole),
                        digits(whole) + "." + digits(fraction),
                        "." + digits(fraction),
                        digits(whole) + ".")
                + (exponent == 0 ? "" : oneOf("", "", "e" + (random.nextInt(2 * exponent) - exponent), "E+1"));
    }

    private String date(int firstYear, int years) {
        LocalDate date = LocalDate.of(firstYear, 1, 1).plusDays(random.nextInt(365 * years));
        return DateTimeFormatter.ofPattern(
                        oneOf("yyyy-MM-dd", "yyyy-MM-dd", "yyyy/M/d", "d MMM yyyy", "MMMM d, yyyy", "dd-MMM-yyyy"),
                        Locale.US)
                .format(date);
    }

    private String time() {
        LocalTime time = LocalTime.ofNanoOfDay(random.nextLong(86_400_000_000L) * 1000);
        return DateTimeFormatter.ofPattern(
                        oneOf("HH:mm:ss.SSSSSS", "HH:mm:ss.SS", "HH:mm:ss", "H:mm", "h:mm:ss a"), Locale.US)
                .format(time);
    }

    private String text() {
        return IntStream.range(0, random.nextInt(8))
                .mapToObj(index -> oneOf("a", " ", "\\", "\t", "\n", "\r", "\"", ",", "é", "😀", "\\N", "\\."))
                .collect(joining());
    }

    /** Each type's values: first the edges, then random ones. */
    private Map<String, Stream<String>> values() {
        Map<String, Stream<String>> values = new LinkedHashMap<>();
        BiFunction<String, Supplier<String>, Stream<String>> of =
                (edges, more) -> Stream.concat(Stream.of(edges.split("\\|")), Stream.generate(more));
        values.put("int2", of.apply("32767|-32768| 7 |+0|-0|007", () -> "" + (short) random.nextInt()));
        values.put("int4", of.apply("2147483647|-2147483648", () -> "" + (random.nextInt() >> random.nextInt(32))));
        values.put(
                "int8",
                of.apply(
                        "9223372036854775807|-9223372036854775808",
                        () -> "" + (random.nextLong() >> random.nextInt(64))));
        values.put(
                "float4",
                of.apply(
                        "NaN|-inf|Infinity|-0|3.4028235e38|1.4e-45|1.00000017881393432617187499",
                        () -> decimal(9, 12, 20)));
        values.put(
                "float8",
                of.apply(
                        "nan|-Infinity|-0.0|0e999|4.9e-324|1.7976931348623157e308|9007199254740993|2.2250738585072011e-308",
                        () -> random.nextBoolean() ? decimal(8, 9, 0) : decimal(20, 20, 250)));
        values.put(
                "numeric",
                of.apply(
                        "NaN|0|-0.000|1.500|10000|0.00010000|1e5|1.50e1|1e-20|100000000.00000000",
                        () -> random.nextBoolean() ? decimal(8, 9, 0) : decimal(30, 30, 40)));
        values.put("numeric(12,4)", of.apply("99999999.9999|0.00000|1.50000000", () -> decimal(8, 4, 0)));
        values.put(
                "bool",
                of.apply("t", () -> oneOf("t", "TRUE", "yes", "on", "1", "f", "False", "n", "off", "0", " y ")));
        values.put(
                "date",
                of.apply(
                        "infinity|-infinity|0001-01-01 BC|4714-11-24 BC|5874897-12-31|1582-10-10|20240229",
                        () -> date(1, 9990)));
        values.put("time", of.apply("24:00:00|23:59:60|12:00 AM|12:00 pm", this::time));
        values.put(
                "timestamp",
                of.apply(
                        "infinity|294276-12-31 23:59:59.999999|0200-01-01 00:00 BC|2024-01-01T24:00:00|1999-12-31T23:59:59.999999Z",
                        () -> date(1, 9990) + " " + time()));
        values.put(
                "timestamptz",
                of.apply(
                        "-infinity|2024-03-31 02:30|2024-10-27 02:30|2024-11-03 01:30 America/New_York|0200-01-01 00:00+00 BC|1900-01-01 00:00+00:09:21|2024-06-01",
                        () -> date(1975, 45) + " " + time().replace("M", "M ")
                                + ZONES.get(random.nextInt(ZONES.size()))));
        values.put(
                "uuid",
                of.apply(
                        "{A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11}|a0eebc999c0b4ef8bb6d6bb9bd380a11",
                        () -> new UUID(random.nextLong(), random.nextLong()).toString()));
        values.put(
                "bytea",
                of.apply("\\x|é\\\\\\001$1|plain", () -> "\\x" + HexFormat.of().toHexDigits(random.nextLong())));
        values.put("text", of.apply("\\.", this::text));
        values.put("char(20)", of.apply("a" + " ".repeat(30), this::text));
        values.put("json", of.apply("{\"b\": 1,  \"b\": \"é\\n\"}", () -> "[" + random.nextDouble() + "]"));
        values.put("jsonb", of.apply("{\"b\": 1,  \"b\": \"é\\n\"}", () -> "[" + random.nextDouble() + "]"));
        return values;
    }

    /** With an inet column, whose values only the server reads, every row goes as text. Bare ASCII takes the encoders' shortcuts. */
    @ParameterizedTest
    @CsvSource({"false, false", "false, true", "true, true"})
    void everyTypeEqualsTheServersOwnReading(boolean asText, boolean bare) {
        TestDatabase database = (asText ? TestServer.target() : TestServer.newest()).database();
        database.execute("ALTER DATABASE " + database.endpoint().database() + " SET TimeZone = 'Europe/Berlin'");
        Map<String, List<String>> values = new LinkedHashMap<>();
        values().forEach((type, stream) -> values.put(type, stream.limit(VALUES).toList()));
        values.put(asText ? "inet" : "varchar", Collections.nCopies(VALUES, "10.0.0.1/8"));
        List<String> types = List.copyOf(values.keySet());
        StringBuilder csv = new StringBuilder();
        for (int row = 0; row < VALUES; row++) {
            csv.append(row);
            for (String type : types) {
                String value = values.get(type).get(row);
                String quoted =
                        bare && value.matches("[^,\"\r\n]+") ? "," + value : ",\"" + value.replace("\"", "\"\"") + '"';
                csv.append(quoted).append(quoted);
            }
            csv.append('\n');
        }
        database.execute("CREATE TABLE t (id int, "
                + types.stream()
                        .map(type -> identifier(type) + " " + type + ", " + identifier("written " + type) + " text")
                        .collect(joining(", "))
                + ")");

        Loading loading = new Loading(database, folder).noHeader();
        assertThat(loading.into("t", loading.write("values.csv", csv.toString()))
                        .rows())
                .isEqualTo(VALUES);

        try (Session session = database.open()) {
            session.execute("SET TimeZone = 'Europe/Berlin'");
            for (String type : types) {
                String written = identifier("written " + type);
                assertThat(session.texts("SELECT " + written + " FROM t WHERE record_send(ROW(" + identifier(type)
                                + ")) <> record_send(ROW(" + written + "::" + type + "))"))
                        .as(type)
                        .isEmpty();
            }
            assertThat(session.texts("SELECT text FROM t ORDER BY id")).isEqualTo(values.get("text"));
        }
    }

    @Test
    void whatDoesNotFitExactlyIsRejectedWithItsValue() throws IOException {
        List<String> misfits = List.of("""
                int2|32768
                int4|2.5
                int8|9223372036854775808
                int8|1.23457E+11
                float4|1e39
                float8|1e-400
                float8|1d
                numeric(4,2)|1.005
                numeric(4,2)|100
                numeric|1e999999999
                price|1.005
                price|-1
                varchar(2)|abc
                bool|maybe
                date|2023-02-29
                date|2024-01-01 10:00
                timestamp|2024-01-01 10:00+02
                timestamp(0)|2024-01-01 10:00:00.5
                timestamptz|2024-01-01 10:00 CST
                uuid|123
                bytea|a\\b
                jsonb|{oops}
                inet|10.0.0.256
                int[]|{x}""".split("\n"));
        Loading loading = new Loading(TestServer.target().database(), folder).rejects("bad.csv");
        loading.database.execute("CREATE DOMAIN price AS numeric(4,2) CHECK (VALUE > 0)");
        for (String misfit : misfits) {
            String table = "t" + misfits.indexOf(misfit);
            String value = misfit.split("\\|")[1];
            loading.database.execute("CREATE TABLE " + table + " (v " + misfit.split("\\|")[0] + ")");
            assertThat(loading.into(table, loading.write(table + ".csv", "v\n" + value + "\n"))
                            .rejected())
                    .as(misfit)
                    .isOne();
            assertThat(Files.readAllLines(folder.resolve("bad.csv")))
                    .last()
                    .asString()
                    .contains(table + ".csv,1,v,")
                    .endsWith(value);
        }
    }
}
