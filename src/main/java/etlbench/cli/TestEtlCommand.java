package etlbench.cli;

import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Benchmark one method, building it first if needed.",
        footer = "  bench test-etl --etl copy_binary --dataset 10m")
final class TestEtlCommand implements Callable<Integer> {
    @Option(names = "--etl", required = true, paramLabel = "NAME", description = "The method, as bench list names it.")
    private String method = "";

    @Mixin
    private BenchmarkOptions benchmark;

    @Override
    public Integer call() {
        return benchmark.run(List.of(method));
    }
}
