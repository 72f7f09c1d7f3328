package etlbench.load;

import etlbench.failure.Failure;
import etlbench.load.input.Content;
import etlbench.load.input.Downloads;
import etlbench.load.input.Input;
import etlbench.load.input.Part;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Goes through the inputs, and says for each what it brings that its table does not hold yet. */
final class Manifest implements Iterator<List<Contribution>>, AutoCloseable {
    private final Setting setting;
    private final List<Input> inputs = new ArrayList<>();
    private final Set<List<?>> seen = new HashSet<>();
    private final Downloads downloads;
    private int next;
    private String stamp = "";
    private double partBytes;

    Manifest(Setting setting) {
        this.setting = setting;
        // A file that is known by its stamp need not be fetched or read.
        Target only = setting.targets().get(0);
        for (Input input : setting.inputs()) {
            setting.history(only).from(input.address()).stream()
                    .filter(entry ->
                            !Part.isFrame(entry.part()) && entry.stamp().equals(input.stamp()))
                    .findAny()
                    .ifPresentOrElse(
                            entry -> setting.tally().skipped(input.name(), only, entry), () -> inputs.add(input));
        }
        this.downloads = new Downloads(inputs);
        setting.tally().begin(inputs.stream().mapToLong(Input::size).sum());
    }

    /** How much of the current file each of its parts stands for. */
    double partBytes() {
        return partBytes;
    }

    @Override
    public boolean hasNext() {
        return next < inputs.size();
    }

    private Input current() {
        return inputs.get(next - 1);
    }

    /** Those of the next file. The one before it can no longer be read. */
    @Override
    public List<Contribution> next() {
        Input input = inputs.get(next++);
        Path file = downloads.next();
        stamp = input.stamp();
        List<Part> parts = setting.request().parts(input, file);
        partBytes = (double) input.size() / parts.size();
        Content content = Content.of(input.name(), file, Long.MAX_VALUE);
        List<Contribution> contributions = new ArrayList<>();
        for (List<Part> together :
                parts.get(0).isFrame() ? parts.stream().map(List::of).toList() : List.of(parts)) {
            Part first = together.get(0);
            Target target = setting.target(first);
            History history = setting.history(target);

            String key = setting.request().label() + first.key();
            String name = first.isFrame() ? first.name() : input.name();
            History.Entry identity = new History.Entry(content, key, input.address(), stamp, "", 0, 0);
            Optional<History.Entry> earlier = history.find(content, key);
            if (earlier.isPresent() || !seen.add(List.of(content, key))) {
                setting.tally().skipped(name, target, earlier.orElse(identity));
                setting.tally().passed(partBytes * together.size());
                continue;
            }
            contributions.add(new Contribution(name, target, together, identity, history, file));
        }
        contributions.sort(
                Comparator.comparingInt(contribution -> setting.targets().indexOf(contribution.target)));
        return contributions;
    }

    /** Once the current file has been read to its end. */
    void requireUnchanged() {
        if (!current().stamp().equals(stamp)) {
            throw Failure.failed(current().name() + " changed while it was being read.");
        }
    }

    @Override
    public void close() {
        downloads.close();
    }
}
