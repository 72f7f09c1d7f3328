package etlbench.cli;

import etlbench.harness.Field;
import etlbench.method.Method;
import etlbench.method.Methods;
import etlbench.report.TextTable;
import etlbench.results.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Build every plugin that needs it, carrying on past a failure.",
        footer = {"  bench build-all", "  bench build-all --only spark_copy"})
final class BuildAllCommand implements Callable<Integer> {
    @Option(names = "--rebuild", description = "Also those whose files have not changed.")
    private boolean rebuild;

    @Option(names = "--only", split = ",", paramLabel = "NAME", description = "Only these methods.")
    private List<String> only = new ArrayList<>();

    @Mixin
    private MethodOptions methods;

    @Override
    public Integer call() {
        TextTable table = new TextTable(Set.of(0, 1), "Method", "State");
        boolean failed = false;
        Methods known = methods.discover();
        for (Method method :
                only.isEmpty() ? known.all() : only.stream().map(known::named).toList()) {
            Optional<String> obstacle = method.obstacle(0);
            boolean broken = obstacle.isEmpty()
                    && method.pendingBuild(rebuild)
                            .filter(build -> !Field.build(method, build, Terminal.STDERR))
                            .isPresent();
            table.add(
                    method.name(),
                    obstacle.map(reason -> Status.skip(reason).toString())
                            .orElse(broken ? Status.fail("build failed").toString() : "ready"));
            failed |= broken || (obstacle.isPresent() && !only.isEmpty());
        }
        Terminal.STDERR.result(table.toString());
        return failed ? Main.FAILED : Main.DONE;
    }
}
