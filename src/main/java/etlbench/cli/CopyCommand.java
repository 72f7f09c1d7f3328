package etlbench.cli;

import etlbench.copy.Abandonment;
import etlbench.copy.Copy;
import etlbench.copy.CopyRequest;
import etlbench.copy.Fleet;
import etlbench.copy.Plan;
import etlbench.copy.Summary;
import etlbench.failure.Failure;
import etlbench.postgres.Endpoints;
import etlbench.verify.Selection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description =
                "Copy tables, schemas or a whole database, and prove the result. After a kill, the same command continues.",
        footer = {
            "  bench copy --source postgresql://reader@old/shop --target postgresql://owner@new/shop",
            "  bench copy --table orders --sync",
            "  bench copy --mirror --sync",
            "  bench copy --spark spark://master:7077 --jobs 32"
        })
final class CopyCommand implements Callable<Integer> {
    @Mixin
    private ConnectionOptions connections;

    @Mixin
    private SelectionOptions selection;

    @Option(
            names = "--dry-run",
            description = "Print the plan and the sizes, or how far a stopped copy got. Change nothing.")
    private boolean dryRun;

    @Option(names = "--sync", description = "Make tables that hold other rows equal, by sending only what differs.")
    private boolean sync;

    @Option(
            names = "--overwrite",
            description = "Replace the rows of such tables, and their definitions where those no longer fit.")
    private boolean overwrite;

    @Option(
            names = "--mirror",
            description =
                    "As --overwrite, and also bring changed definitions over and drop what the source no longer has. With --sync, rows go by difference.")
    private boolean mirror;

    @Option(names = "--abandon", description = "Undo a stopped copy of the same selection.")
    private boolean abandon;

    @Option(
            names = "--no-owner",
            description = "Create objects as the target's role, without the source's owners and grants.")
    private boolean noOwner;

    @Option(names = "--no-verify", description = "Skip the final comparison. A resumed copy is compared all the same.")
    private boolean noVerify;

    @Option(
            names = "--max-rate",
            paramLabel = "SIZE",
            converter = Quantities.Size.class,
            description = "Read at most this much in a second, such as 50m.")
    private @Nullable Long maxRate;

    @Option(
            names = "--reader",
            paramLabel = "sql|pages",
            description =
                    "pages decodes raw heap pages, which is faster. It needs a superuser and pageinspect on the source. Default: sql.")
    private CopyRequest.Reader reader = CopyRequest.Reader.SQL;

    @Option(
            names = "--spark",
            paramLabel = "MASTER",
            description = "Let the executors of this Spark cluster move the rows.")
    private @Nullable String spark;

    @Override
    public Integer call() {
        if ((sync && overwrite) || (abandon && dryRun)) {
            throw Failure.refused(
                    sync && overwrite
                            ? "Pass either --sync or --overwrite, not both."
                            : "Pass either --abandon or --dry-run, not both.");
        }
        if (abandon) {
            return abandon();
        }
        Selection selected = selection.selection();
        Endpoints endpoints = connections.both();
        CopyRequest request = new CopyRequest(
                endpoints,
                selected,
                mode(),
                reader,
                selection.jobs(),
                !noOwner,
                !noVerify,
                true,
                maxRate == null ? OptionalLong.empty() : OptionalLong.of(maxRate),
                OptionalLong.empty());
        if (dryRun) {
            Terminal.STDERR.result(CopyText.plan(new Copy(request, Terminal.STDERR).plan()));
            return Main.DONE;
        }
        long start = System.nanoTime();
        try (Fleet fleet = spark == null ? null : sparkAt(spark)) {
            Summary summary =
                    new Copy(request, Optional.ofNullable(fleet), Terminal.STDERR).run(plan -> announce(plan, request));
            Terminal.STDERR.result(CopyText.summary(summary, reader, (System.nanoTime() - start) / 1e9));
        }
        return Main.DONE;
    }

    private CopyRequest.Mode mode() {
        if (mirror) {
            return sync ? CopyRequest.Mode.MIRROR_SYNC : CopyRequest.Mode.MIRROR;
        }
        return sync ? CopyRequest.Mode.SYNC : overwrite ? CopyRequest.Mode.OVERWRITE : CopyRequest.Mode.REFUSE;
    }

    /** For {@code --spark}, the launcher puts the plugin and Spark on the class path. */
    private static Fleet sparkAt(String master) {
        return ServiceLoader.load(Fleet.Provider.class)
                .findFirst()
                .orElseThrow(
                        () -> Failure.refused(
                                "--spark needs Apache Spark, which is no part of bench. Get it (160 MB) with: bench build-all --only spark_copy"))
                .open(master, Terminal.STDERR);
    }

    private static void announce(Plan plan, CopyRequest request) {
        if (plan.resumes()) {
            Terminal.STDERR.note(CopyText.resuming(plan));
        }
        if (plan.destroys()) {
            Terminal.STDERR.note(CopyText.warning(plan, request));
            if (!Terminal.STDERR.agrees("Go on?")) {
                throw Failure.refused("Nothing was changed.");
            }
        }
    }

    private int abandon() {
        Optional<List<String>> left =
                new Abandonment(connections.target(), selection.selection(), Terminal.STDERR).run();
        Terminal.STDERR.result(left.map(notes -> "The copy is undone.\n" + CopyText.notes(notes))
                .orElse("There is no unfinished copy to undo.\n"));
        return Main.DONE;
    }
}
