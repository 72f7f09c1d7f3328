package etlbench.csvtool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import etlbench.files.TemporaryFolder;
import etlbench.format.csv.CsvOutput;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** However a file is cut, it gives the records of one sequential read by FastCSV. */
class SameRecordsTest {
    private static final List<String> HEADER = List.of("id", "left", "right");

    @Property(tries = 150, seed = "8")
    void anyPartitionSizeGivesTheSameRecords(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        String text = text(random, random.nextInt(40));
        int size = 1 + random.nextInt(random.nextBoolean() ? 4 : 60);
        try (TemporaryFolder folder = TemporaryFolder.create()) {
            Toolkit toolkit = new Toolkit(folder.path()).write(text);
            Manifest.Partitions partitions = toolkit.partition(size);
            List<List<String>> records = new ArrayList<>();
            StringBuilder joined = new StringBuilder();
            for (int number = 1; number <= partitions.ends().size(); number++) {
                assertThat(records).hasSize((number - 1) * size);
                joined.append(toolkit.view(number));
                records.addAll(Toolkit.records(toolkit.view(number)));
            }
            assertThat(joined).hasToString(text);
            assertThat(records).isEqualTo(Toolkit.records(text)).hasSize((int) partitions.rows());
            assertThat(transformed(toolkit, 1 + random.nextInt(30))).isEqualTo(records);
        }
    }

    @Property(tries = 6, seed = "8")
    void recordsMayCrossBuffersAndOutgrowThem(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        String text = text(random, 30_000) + "\n0,\"" + "long\n".repeat(150_000) + "\",ab";
        try (TemporaryFolder folder = TemporaryFolder.create()) {
            Toolkit toolkit = new Toolkit(folder.path()).write(text);
            assertThat(toolkit.partition(1 + random.nextInt(50_000)).rows()).isEqualTo(30_002);
            assertThat(transformed(toolkit, 25_000)).isEqualTo(Toolkit.records(text));
            assertThat(Toolkit.records(toolkit.search("ab"))).isEqualTo(matching(text, "ab"));
        }
    }

    @Property(tries = 25, seed = "8")
    void partitionsOfALongFileEndWhereOneScanEndsThem(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        StringBuilder text = new StringBuilder("id\n");
        random.ints(500_000, 0, 5).forEach(letter -> text.append("aab\r\n".charAt(letter)));
        if (random.nextBoolean()) {
            text.insert(random.nextInt(100, text.length()), "\n\"a\nb\"\n");
        }
        byte[] bytes = text.toString().getBytes(UTF_8);
        int size = 1 + random.nextInt(random.nextBoolean() ? 3000 : 150_000);
        List<List<String>> records = Toolkit.records(text.toString());
        try (TemporaryFolder folder = TemporaryFolder.create()) {
            Manifest.Partitions partitions =
                    new Toolkit(folder.path()).write(text.toString()).partition(size);

            assertThat(partitions.rows()).isEqualTo(records.size());
            int start = 0;
            int passed = 0;
            for (long end : partitions.ends()) {
                int expected = Math.min(size, records.size() - passed);
                assertThat(Toolkit.records(new String(bytes, start, (int) end - start, UTF_8)))
                        .isEqualTo(records.subList(passed, passed + expected));
                start = (int) end;
                passed += expected;
            }
            assertThat(start).isEqualTo(bytes.length);
        }
    }

    @Property(tries = 100, seed = "8")
    void jsonHoldsTheSameStrings(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        List<List<String>> records = Stream.generate(
                        () -> Stream.generate(() -> letters(random, "aaaaaaaaaaaaaaaaaaab €\\\"\t\n,\u0001\u007f", 40))
                                .limit(3)
                                .toList())
                .limit(20)
                .toList();
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        file.write(CsvOutput.line(HEADER));
        for (List<String> record : records) {
            file.write(CsvOutput.line(record));
        }
        try (TemporaryFolder folder = TemporaryFolder.create()) {
            Toolkit toolkit = new Toolkit(folder.path()).write(file.toString(UTF_8));

            assertThat(new ObjectMapper()
                            .readTree(toolkit.transform(Transform.Format.JSON, "", 20)
                                    .get(0)
                                    .toFile()))
                    .extracting(row -> HEADER.stream()
                            .map(name -> row.required(name).asText())
                            .toList())
                    .isEqualTo(records);
            assertThat(toolkit.transform(Transform.Format.CSV, "", 20).get(0)).hasBinaryContent(file.toByteArray());
        }
    }

    @Property(tries = 400, seed = "8")
    void aSearchFindsWhatAFilterOfEveryRecordFinds(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        String text = text(random, random.nextInt(60));
        String pattern = letters(random, "aabé1 ,\"\n\r", 4);
        try (TemporaryFolder folder = TemporaryFolder.create()) {
            assertThat(Toolkit.records(new Toolkit(folder.path()).write(text).search(pattern)))
                    .isEqualTo(matching(text, pattern));
        }
    }

    private static List<List<String>> matching(String text, String pattern) {
        return Stream.concat(
                        Stream.of(HEADER),
                        Toolkit.records(text).stream()
                                .skip(1)
                                .filter(record -> record.stream().anyMatch(field -> field.contains(pattern))))
                .toList();
    }

    private static List<List<String>> transformed(Toolkit toolkit, int segmentRows) throws IOException {
        List<List<String>> records = new ArrayList<>(List.of(HEADER));
        for (Path segment : toolkit.transform(Transform.Format.CSV, "", segmentRows)) {
            List<List<String>> part = Toolkit.records(Files.readString(segment));
            assertThat(part).startsWith(HEADER).hasSizeBetween(2, segmentRows + 1);
            records.addAll(part.subList(1, part.size()));
        }
        return records;
    }

    /** Half of the files are plain, which takes the paths that parse nothing. */
    private static String text(Random random, int rows) {
        boolean plain = random.nextBoolean();
        List<String> breaks = plain ? List.of("\n") : List.of("\n", "\r\n", "\r", "\n\n");
        StringBuilder text = new StringBuilder("id,left,right");
        for (int row = 1; row <= rows; row++) {
            text.append(breaks.get(random.nextInt(breaks.size()))).append(row);
            for (int field = 0; field < 2; field++) {
                text.append(',')
                        .append(
                                switch (plain ? 0 : random.nextInt(3)) {
                                    case 0 -> letters(random, "abé ", 12);
                                    case 1 -> "a" + letters(random, "ab\"", 6);
                                    default ->
                                        '"' + letters(random, "ab,\"\n\r", 12).replace("\"", "\"\"") + '"';
                                });
            }
        }
        return text + (random.nextBoolean() ? "" : breaks.get(random.nextInt(breaks.size())));
    }

    private static String letters(Random random, String alphabet, int most) {
        return random.ints(random.nextInt(most + 1), 0, alphabet.length())
                .mapToObj(index -> alphabet.substring(index, index + 1))
                .collect(joining());
    }
}
