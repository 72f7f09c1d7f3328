package etlbench.method;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import etlbench.failure.Failure;
import etlbench.files.Folders;
import etlbench.testing.Bench;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManifestTest {
    @TempDir
    Path folder;

    private Manifest read(String text) {
        Folders.replace(folder.resolve("tool/method.yaml"), text);
        return Manifest.read(folder.resolve("tool"));
    }

    @Test
    void onlyDescriptionAndRunAreRequired() {
        Manifest manifest = read("\uFEFFdescription: A tool\r\nrun: [sleep, 3.10, 010, no]\r\n");
        assertThat(manifest.run()).containsExactly("sleep", "3.10", "010", "no");
        assertThat(manifest.traits())
                .isEqualTo(new Method.Traits(
                        "tool", "A tool", List.of(), List.of(), List.of("table"), false, false, null, false));
    }

    @Test
    void aMethodNeedsItsProgramsAndItsConditions() {
        assertThat(read("description: d\nrun: [a]\nrequires: [psql]\nconditions: [a superuser on the source]")
                        .traits()
                        .needs())
                .containsExactly("psql", "a superuser on the source");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                       | run is required
            run: [a]                                 | description is required
            description: d; run: sh run.sh           | run must be a list
            description: d; run: [a                  | is not valid YAML
            description: d; run: [a]; run: [b]       | is not valid YAML
            description: d; run: [a]; require: [b]   | unknown key require
            description: d; run: [a]; easiness: 6    | easiness must be one of
            description: d; run: [a]; tables: few    | tables must be one of one, many
            """)
    void aBrokenManifestIsNamedWithItsFault(String lines, String message) {
        assertThatThrownBy(() -> read(lines.replace("; ", "\n")))
                .isInstanceOf(Failure.class)
                .hasMessageContainingAll("tool/method.yaml", message);
    }

    @Test
    void aPluginCannotTakeABuiltInName() {
        new Bench(folder).plugin("copy_binary", "true");
        assertThatThrownBy(() -> new Methods(List.of(folder.resolve("plugins"))))
                .hasMessageContaining("Two methods are called copy_binary");
    }
}
