package etlbench.job.s3;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkListsTest {
    @Test
    void aLongListIsSeldomRewrittenAndEndsExact(@TempDir Path folder) throws IOException {
        List<String> keys =
                IntStream.range(0, 5000).mapToObj(number -> "key " + number).toList();
        Path todo = Files.write(folder.resolve("todo"), keys);
        Set<Long> sizes = new HashSet<>();

        try (WorkLists lists = new WorkLists(folder)) {
            for (int batch = 0; batch < 500; batch++) {
                List<String> next = lists.upcoming(2);
                lists.begin(next);
                lists.complete(next.get(0));
                sizes.add(Files.size(todo));
            }
        }

        assertThat(sizes).hasSizeLessThan(30);
        assertThat(Files.readAllLines(todo)).isEqualTo(keys.subList(1000, 5000));
        assertThat(Files.readAllLines(folder.resolve("wip"))).hasSize(500).startsWith("key 1", "key 3");
        assertThat(Files.readAllLines(folder.resolve("completed"))).hasSize(500).startsWith("key 0", "key 2");
    }
}
