package etlbench.cli;

import etlbench.method.Method;
import etlbench.report.TextTable;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description = "List the methods, what each needs, and whether it is ready.",
        footer = "  bench list --methods my-plugins")
final class ListCommand implements Runnable {
    @Mixin
    private MethodOptions methods;

    @Override
    public void run() {
        TextTable table = new TextTable(Set.of(0, 1, 2, 3), "Method", "Needs", "Ready", "Description");
        for (Method method : methods.discover().all()) {
            Method.Traits traits = method.traits();
            String ready = method.obstacle(0).isPresent()
                    ? "no: see check-deps"
                    : method.pendingBuild(false).isPresent() ? "no: run build-all" : "yes";
            table.add(
                    traits.name(),
                    traits.needs().isEmpty() ? "-" : String.join(", ", traits.needs()),
                    ready,
                    traits.description());
        }
        Terminal.STDERR.result(table.toString());
    }
}
