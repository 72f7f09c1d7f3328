package etlbench.cli;

import etlbench.local.LocalPair;
import picocli.CommandLine.Command;

@Command(description = "Stop the local servers, and keep their data.", footer = "  bench stop-local")
final class StopLocalCommand implements Runnable {
    @Override
    public void run() {
        if (LocalPair.Kind.LASTING.exists()) {
            try (LocalPair pair = new LocalPair(LocalPair.Kind.LASTING)) {
                pair.stop();
            }
        }
        Terminal.STDERR.result("The local pair is stopped. bench setup-local starts it.\n");
    }
}
