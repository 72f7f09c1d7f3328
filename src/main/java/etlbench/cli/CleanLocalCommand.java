package etlbench.cli;

import etlbench.local.LocalPair;
import etlbench.local.SettingsFile;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Stop the lasting and the private pair, and delete their data.", footer = "  bench clean-local")
final class CleanLocalCommand implements Runnable {
    @Option(
            names = "--env",
            paramLabel = "FILE",
            description = "The file that setup-local wrote, deleted unless it was edited. Default: .env.")
    private Path file = Path.of(".env");

    @Override
    public void run() {
        // Both are claimed first, so that a running benchmark means that nothing is deleted.
        try (LocalPair lasting = new LocalPair(LocalPair.Kind.LASTING);
                LocalPair own = new LocalPair(LocalPair.Kind.PRIVATE)) {
            boolean removed = SettingsFile.remove(file);
            lasting.remove();
            own.remove();
            Terminal.STDERR.result("Deleted the local servers" + (removed ? " and " + file : "") + ".\n");
        }
    }
}
