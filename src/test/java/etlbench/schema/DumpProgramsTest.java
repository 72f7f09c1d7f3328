package etlbench.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DumpProgramsTest {
    @TempDir
    private Path folder;

    private Path install(int version) throws IOException {
        Path bin = Files.createDirectory(folder.resolve(Integer.toString(version)));
        for (String name : List.of("pg_dump", "pg_restore")) {
            Path program = Files.writeString(bin.resolve(name), "#!/bin/sh\necho '(PostgreSQL) " + version + ".1'\n");
            Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
        }
        return bin.resolve("pg_dump");
    }

    @Test
    void theOldestThatCanReadTheServerIsChosenWhateverComesFirst() throws IOException {
        List<Path> installed = List.of(install(18), install(12), install(15), install(17));
        assertThat(DumpPrograms.forServer(15, installed).version()).isEqualTo(15);
        assertThat(DumpPrograms.forServer(13, installed).version()).isEqualTo(15);
        assertThat(DumpPrograms.forServer(16, installed).version()).isEqualTo(17);
        assertThatThrownBy(() -> DumpPrograms.forServer(19, installed))
                .hasMessageContaining("pg_dump 18 is older than the source server, 19");
    }
}
