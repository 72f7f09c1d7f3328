package etlbench.cli;

import static java.util.Objects.requireNonNullElse;

import etlbench.failure.Failure;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Benchmark every method that is ready. With no servers set, a private local pair is used.",
        footer = {
            "  bench test-all --dataset 2m",
            "  bench test-all --table orders --sample 1m --source postgresql://reader@db/shop"
        })
final class TestAllCommand implements Callable<Integer> {
    @Option(
            names = "--only",
            split = ",",
            paramLabel = "NAME",
            description = "Only these methods, built first if needed.")
    private @Nullable List<String> only;

    @Mixin
    private BenchmarkOptions benchmark;

    @Override
    public Integer call() {
        if (only != null && only.isEmpty()) {
            throw Failure.refused("--only names no method.");
        }
        return benchmark.run(requireNonNullElse(only, List.of()));
    }
}
