package etlbench.cli;

import etlbench.local.Installation;
import etlbench.method.Method;
import etlbench.report.TextTable;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description = "Say what is missing, and how to get it. Exits with 1 if a method lacks a program.",
        footer = "  bench check-deps")
final class CheckDepsCommand implements Callable<Integer> {
    @Mixin
    private MethodOptions methods;

    @Override
    public Integer call() {
        Optional<Installation> installed = Installation.installed().stream().findFirst();
        int serverVersion = installed.map(Installation::version).orElse(Installation.BUNDLED_VERSION);
        TextTable table = new TextTable(Set.of(0, 1, 2), "For", "State", "Detail");
        table.add("Java", "ok", Runtime.version().toString());
        table.add(
                "local servers",
                "ok",
                "PostgreSQL " + serverVersion
                        + installed.map(found -> " in " + found.bin()).orElse(", bundled"));
        boolean complete = true;
        for (Method method : methods.discover().all()) {
            Optional<String> obstacle = method.obstacle(serverVersion);
            if (obstacle.isPresent()) {
                complete = false;
                table.add(method.name(), "missing", obstacle.get());
            } else if (method.pendingBuild(false).isPresent()) {
                table.add(method.name(), "not built", "run bench build-all");
            } else {
                table.add(method.name(), "ok", method.version(serverVersion).orElse(""));
            }
        }
        Terminal.STDERR.result(table.toString());
        return complete ? Main.DONE : Main.FAILED;
    }
}
