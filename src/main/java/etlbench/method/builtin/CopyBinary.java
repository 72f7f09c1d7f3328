package etlbench.method.builtin;

import etlbench.copy.CopyReader;
import etlbench.method.JavaMethod;
import etlbench.method.Job;
import etlbench.postgres.Catalog;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.postgres.Table;
import etlbench.sink.CopyWriter;
import etlbench.sink.Destination;
import java.util.OptionalInt;

/** One COPY streamed into another: the least work that a client can do. */
public final class CopyBinary implements JavaMethod {
    @Override
    public String name() {
        return "copy_binary";
    }

    @Override
    public String description() {
        return "pgjdbc CopyManager, binary COPY streamed into binary COPY";
    }

    @Override
    public OptionalInt easiness() {
        return OptionalInt.of(3);
    }

    @Override
    public void run(Job job) {
        try (Session source = Session.open(job.source(), Side.SOURCE);
                Session target = Session.open(job.target(), Side.TARGET)) {
            // Users' checks and defaults expect their own search path.
            target.execute("BEGIN; SET LOCAL search_path TO DEFAULT");
            for (Table table : Catalog.tablesNamed(source, job.tables())) {
                Destination destination = Destination.like(table, table.name());
                CopyWriter.write(
                        target,
                        destination,
                        CopyReader.of(source, destination, table)::transferAll,
                        CopyWriter.Meter.NONE);
            }
            target.execute("COMMIT");
        }
    }
}
