package etlbench.verify;

import static java.util.Objects.requireNonNull;

import etlbench.postgres.Crew;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.TableName;
import etlbench.progress.Progress;
import etlbench.progress.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** The digests of many tables, computed on both servers side by side. */
public final class Digests {
    private final Crew crew;
    private final Progress progress;
    private final Map<TableName, Digest> ofSource = new ConcurrentHashMap<>();
    private final Map<TableName, Digest> ofTarget = new ConcurrentHashMap<>();

    public Digests(Crew crew, Progress progress) {
        this.crew = crew;
        this.progress = progress;
    }

    /** Takes the source's side now, so that its snapshot can end before the target is ready. */
    public void readSource(List<Comparison> comparisons) {
        read(comparisons, false);
    }

    /** Those that differ now. The source's side is read once, since its snapshot stands still. */
    public List<Comparison> differing(List<Comparison> comparisons) {
        read(comparisons, true);
        return comparisons.stream()
                .filter(comparison -> !source(comparison).equals(target(comparison)))
                .toList();
    }

    public Digest source(Comparison comparison) {
        return requireNonNull(ofSource.get(comparison.pair().targetName()));
    }

    public Digest target(Comparison comparison) {
        return requireNonNull(ofTarget.get(comparison.pair().targetName()));
    }

    private void read(List<Comparison> comparisons, boolean target) {
        List<Consumer<Crew.Member>> tasks = new ArrayList<>();
        for (Comparison comparison : comparisons) {
            TableName name = comparison.pair().targetName();
            if (!ofSource.containsKey(name)) {
                tasks.add(member -> ofSource.put(
                        name,
                        DatabaseFailure.during(
                                "Reading " + comparison.pair().source().name(),
                                () -> member.read(comparison.pair().source(), comparison.source()::digest))));
            }
            if (target) {
                tasks.add(member -> ofTarget.put(
                        name,
                        DatabaseFailure.during("Reading " + name, () -> comparison.digestOfTarget(member.target()))));
            }
        }
        AtomicInteger done = new AtomicInteger();
        crew.each(tasks, (member, task) -> {
            progress.status("Comparing: " + done.get() + " of " + Units.count(tasks.size(), "digest"));
            task.accept(member);
            done.incrementAndGet();
        });
    }
}
