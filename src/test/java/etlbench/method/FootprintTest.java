package etlbench.method;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.files.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FootprintTest {
    @Test
    void ownFilesLoadedFilesAndARuntimesLibraryEachCountOnce(@TempDir Path folder) throws IOException {
        Map.of(
                        "build/tool.py",
                        1,
                        "usr/bin/python3.11",
                        10,
                        "usr/lib/python3.11/os.py",
                        100,
                        "usr/lib/libc.so",
                        1000,
                        "usr/lib/python3.11/site-packages/other.py",
                        10_000,
                        "usr/lib/unused.so",
                        10_000)
                .forEach((file, size) -> Folders.replace(folder.resolve(file), "x".repeat(size)));
        Files.createSymbolicLink(folder.resolve("build/python"), folder.resolve("usr/bin/python3.11"));
        List<Path> own = List.of(folder.resolve("build"));
        assertThat(Footprint.of(own, Set.of(folder.resolve("usr/bin/python3.11"), folder.resolve("usr/lib/libc.so"))))
                .hasValue(1111);
        assertThat(Footprint.of(own, Set.of())).isEmpty();
    }
}
