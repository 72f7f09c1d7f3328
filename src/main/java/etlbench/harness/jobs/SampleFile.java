package etlbench.harness.jobs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * A generated CSV file of products, the same each time, in the shape of ScaleETL's samples: about 24 bytes a row.
 *
 * @param matches how many rows hold {@link #PATTERN}
 */
record SampleFile(Path path, long rows, long matches) {
    static final String PATTERN = "abc";
    static final String SCHEMA = "columns: [id: string, name: string, price: number, in_stock: bool]\n";

    private static final long SEED = 2024;
    private static final int WORDS = 250;

    static SampleFile generate(Path path, long rows) throws IOException {
        SplittableRandom random = new SplittableRandom(SEED);
        List<String> words = Stream.generate(() -> letters(random, random.nextInt(2, 10)))
                .limit(WORDS)
                .toList();
        long matches = 0;
        try (BufferedWriter file = Files.newBufferedWriter(path)) {
            file.write("id,name,price,in_stock\n");
            for (long row = 0; row < rows; row++) {
                String line = letters(random, 8) + "," + words.get(random.nextInt(WORDS)) + "," + random.nextInt(100)
                        + "," + random.nextBoolean() + "\n";
                matches += line.contains(PATTERN) ? 1 : 0;
                file.write(line);
            }
        }
        return new SampleFile(path, rows, matches);
    }

    private static String letters(SplittableRandom random, int count) {
        byte[] letters = new byte[count];
        for (int index = 0; index < count; index++) {
            letters[index] = (byte) ('a' + random.nextInt(26));
        }
        return new String(letters, ISO_8859_1);
    }
}
