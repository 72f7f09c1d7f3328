package etlbench.load;

import etlbench.failure.Failure;
import etlbench.format.Batch;
import etlbench.format.Source;
import etlbench.load.input.Input;
import etlbench.load.input.Part;
import etlbench.sink.encode.Encoder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The batches of all files, in order. One thread at a time may use it. */
final class Feed implements AutoCloseable {
    /** What comes next. */
    sealed interface Item {}

    /** @param share how much of all the input has been read */
    record Records(Shipment shipment, Parcel parcel, double share) implements Item {}

    /** Every batch of a file has come before this. */
    record EndOfFile(List<Shipment> shipments) implements Item {}

    /** A part that is being read. */
    private record Reading(Shipment shipment, Part part, Source source, Mapping mapping, List<Encoder> encoders) {}

    private final Setting setting;
    private final Manifest manifest;
    private final double allBytes;
    private final Map<List<?>, Mapping> mappings = new HashMap<>();
    private final Deque<Map.Entry<Shipment, Part>> parts = new ArrayDeque<>();
    private List<Shipment> shipments = List.of();
    private @Nullable Reading reading;
    private long records;
    private double bytesBefore;
    private double partBytes;

    Feed(Setting setting) {
        this.setting = setting;
        this.manifest = new Manifest(setting);
        this.allBytes = (double)
                Math.max(1, manifest.inputs().stream().mapToLong(Input::size).sum());
    }

    /** Null after the last. */
    @Nullable
    Item next() {
        while (true) {
            if (reading != null) {
                Batch batch = reading.part.next(reading.source, reading.mapping.wanted());
                if (batch != null) {
                    Parcel parcel = new Parcel(reading.part, reading.mapping, reading.encoders, records, batch);
                    records += batch.size();
                    return new Records(
                            reading.shipment, parcel, (bytesBefore + partBytes * reading.source.share()) / allBytes);
                }
                closePart();
                bytesBefore += partBytes;
            } else if (!parts.isEmpty()) {
                open(parts.element().getKey(), parts.remove().getValue());
            } else if (!shipments.isEmpty()) {
                manifest.requireUnchanged();
                Item end = new EndOfFile(shipments);
                shipments = List.of();
                return end;
            } else if (manifest.hasNext()) {
                shipments = manifest.next();
                shipments.forEach(shipment -> shipment.parts.forEach(part -> parts.add(Map.entry(shipment, part))));
                partBytes = (double) manifest.current().size() / Math.max(1, parts.size());
                bytesBefore += parts.isEmpty() ? partBytes : 0;
            } else {
                return null;
            }
        }
    }

    private void open(Shipment shipment, Part part) {
        Shape shape = setting.request().shape();
        Source source = part.open(shape.expected(shipment.target.plainTypes().keySet()));
        try {
            if (source.fields().isEmpty()) {
                if (setting.request().overwrite()) {
                    throw Failure.refused(part.name() + " is empty, without even a header.");
                }
                return;
            }
            Mapping mapping = mappings.computeIfAbsent(
                    List.of(shipment.target.oid(), source.fields()),
                    key -> Mapping.of(part.name(), source.fields(), shape, shipment.target, setting.control()));
            shipment.notes.addAll(source.notes());
            reading = new Reading(
                    shipment,
                    part,
                    source,
                    mapping,
                    mapping.encoders(source, shape, setting.control().facts().zone()));
            records = 0;
        } finally {
            if (reading == null) {
                part.close(source);
            }
        }
    }

    private void closePart() {
        Reading last = reading;
        reading = null;
        if (last != null) {
            last.part.close(last.source);
        }
    }

    @Override
    public void close() {
        try (manifest) {
            closePart();
        }
    }
}
