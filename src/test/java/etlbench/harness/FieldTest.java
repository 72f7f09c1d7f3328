package etlbench.harness;

import static org.assertj.core.api.Assertions.assertThat;

import etlbench.method.Job;
import etlbench.method.Method;
import etlbench.method.Methods;
import etlbench.postgres.Endpoint;
import etlbench.postgres.Endpoints;
import etlbench.progress.Progress;
import etlbench.testing.Bench;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FieldTest {
    @Test
    void pluginsGetAnotherMachinesPasswordsOnlyWhenNamed(@TempDir Path folder) {
        new Bench(folder).plugin("stranger", "true");
        Methods methods = new Methods(List.of(folder.resolve("plugins")));
        List<Method> both = List.of(methods.named("copy_binary"), methods.named("stranger"));
        Endpoint local = new Endpoint("localhost", 1, "d", "u", "p", Map.of());
        // Nothing connects to it.
        Endpoints remote = new Endpoints(new Endpoint("db.invalid", 1, "d", "u", "p", Map.of()), local);

        assertThat(new Field(both, false, false, Job.TABLE).ready(remote, 15, Progress.SILENT))
                .extracting(entry -> String.valueOf(entry.notRun()))
                .containsExactly(
                        "null",
                        "SKIP (would be handed the passwords of another machine; allow it with --only stranger)");
        assertThat(new Field(both, true, false, Job.TABLE).ready(remote, 15, Progress.SILENT))
                .allMatch(entry -> entry.notRun() == null);
        assertThat(new Field(both, false, false, Job.TABLE).ready(new Endpoints(local, local), 15, Progress.SILENT))
                .allMatch(entry -> entry.notRun() == null);
    }
}
