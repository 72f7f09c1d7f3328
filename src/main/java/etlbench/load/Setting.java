package etlbench.load;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import etlbench.load.input.Input;
import etlbench.load.input.Part;
import etlbench.postgres.Session;
import etlbench.postgres.Table;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;

/**
 * What one attempt at a load works with.
 *
 * @param control holds the job's lock. While rows are under way, only feeds use it, one at a time.
 * @param byFrame the table that each frame goes to; one table for everything has the empty name
 * @param targets the same tables, parents first
 * @param careful whether to keep every key in force and send batch by batch, so that a record that is refused can be named
 */
record Setting(
        LoadRequest request,
        List<Input> inputs,
        Session control,
        Map<String, Target> byFrame,
        List<Target> targets,
        Map<Long, History> histories,
        Tally tally,
        boolean careful) {

    static Setting of(
            LoadRequest request,
            List<Input> inputs,
            Session control,
            Map<String, Target> byFrame,
            Tally tally,
            boolean careful) {
        List<Target> targets = Target.parentsFirst(new LinkedHashSet<>(byFrame.values()));
        Map<Long, History> histories =
                targets.stream().collect(toMap(Target::oid, target -> new History(control, target)));
        return new Setting(request, inputs, control, byFrame, targets, histories, tally, careful);
    }

    Target target(Part part) {
        return requireNonNull(byFrame.get(request.table().isPresent() ? "" : part.member()));
    }

    History history(Target target) {
        return requireNonNull(histories.get(target.oid()));
    }

    /** The tables and partitions that store the rows. */
    List<Long> heaps() {
        return targets.stream()
                .flatMap(target -> target.table().heaps().stream())
                .map(Table.Heap::oid)
                .toList();
    }
}
