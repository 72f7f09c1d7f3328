package etlbench.load;

import etlbench.failure.Failure;
import etlbench.format.Batch;
import etlbench.format.Source;
import etlbench.load.input.Part;
import etlbench.sink.encode.Encoder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The batches of some files, in order. One thread at a time may use it. */
final class Feed {
    /** What comes next. */
    sealed interface Item {}

    /** @param origin see {@link Contribution#origin} */
    record Records(Contribution contribution, String origin, Parcel parcel) implements Item {}

    /** Every batch of a file has come before this. */
    record EndOfFile(List<Contribution> contributions) implements Item {}

    /** A part that is being read. */
    private record Reading(
            Contribution contribution,
            String origin,
            Part part,
            Source source,
            Mapping mapping,
            List<Encoder> encoders) {}

    private final Setting setting;
    private final Manifest manifest;
    private final Iterator<List<Contribution>> files;
    private final Map<List<?>, Mapping> mappings = new HashMap<>();
    private final Deque<Map.Entry<Contribution, Part>> parts = new ArrayDeque<>();
    private List<Contribution> contributions = List.of();
    private @Nullable Reading reading;
    private long records;
    private double share;

    /** @param files what each file of the manifest brings, or those of its frames that this feed is for */
    Feed(Setting setting, Manifest manifest, Iterator<List<Contribution>> files) {
        this.setting = setting;
        this.manifest = manifest;
        this.files = files;
    }

    /** Null after the last. */
    @Nullable
    Item next() {
        while (true) {
            if (reading != null) {
                Batch batch = reading.part.next(reading.source, reading.mapping.wanted());
                if (batch != null) {
                    return records(reading, batch);
                }
                reading.contribution.notes.addAll(reading.source.notes());
                close();
            } else if (!parts.isEmpty()) {
                open(parts.element().getKey(), parts.remove().getValue());
            } else if (!contributions.isEmpty()) {
                manifest.requireUnchanged();
                contributions.forEach(Contribution::requireNew);
                Item end = new EndOfFile(contributions);
                contributions = List.of();
                return end;
            } else if (files.hasNext()) {
                contributions = files.next();
                contributions.forEach(
                        contribution -> contribution.parts.forEach(part -> parts.add(Map.entry(contribution, part))));
            } else {
                return null;
            }
        }
    }

    private Records records(Reading from, Batch batch) {
        from.part.reading(() -> {
            from.contribution.inspect(batch);
            return true;
        });
        Parcel parcel = new Parcel(from.part, from.mapping, from.encoders, records, batch);
        records += batch.size();
        setting.tally().read(parcel, (from.source.share() - share) * manifest.partBytes());
        share = from.source.share();
        return new Records(from.contribution, from.origin, parcel);
    }

    private void open(Contribution contribution, Part part) {
        Shape shape = setting.request().shape();
        Source source =
                part.open(shape.expected(contribution.target.plainTypes().keySet()));
        try {
            if (source.fields().isEmpty()) {
                if (setting.request().overwrite()) {
                    throw Failure.refused(part.name() + " is empty, without even a header.");
                }
                return;
            }
            // The feeds of other lanes use that session too.
            synchronized (setting.control()) {
                Mapping mapping = mappings.computeIfAbsent(
                        List.of(contribution.target.oid(), source.fields()),
                        key -> Mapping.of(part.name(), source.fields(), shape, contribution.target, setting.control()));

                reading = new Reading(
                        contribution,
                        contribution.origin(part, shape),
                        part,
                        source,
                        mapping,
                        mapping.encoders(
                                source, shape, setting.control().facts().zone()));
            }
            records = 0;
            share = 0;
        } finally {
            if (reading == null) {
                part.close(source);
            }
        }
    }

    /** Closes the part that is being read. */
    void close() {
        Reading last = reading;
        reading = null;
        if (last != null) {
            last.part.close(last.source);
        }
    }
}
