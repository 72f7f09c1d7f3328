package etlbench.method.builtin;

import etlbench.copy.ChunkedCopy;
import etlbench.method.JavaMethod;
import etlbench.method.Job;
import etlbench.postgres.Catalog;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import etlbench.postgres.Table;
import java.util.OptionalInt;

/** Binary COPY in chunks that survive a kill. */
public final class CopyChunked implements JavaMethod {
    @Override
    public String name() {
        return "copy_chunked";
    }

    @Override
    public String description() {
        return "a binary COPY per chunk, by key or by page, each committed with its checkpoint";
    }

    @Override
    public boolean checkpoint() {
        return true;
    }

    @Override
    public OptionalInt easiness() {
        return OptionalInt.of(2);
    }

    @Override
    public void run(Job job) {
        try (Session source = Session.open(job.source(), Side.SOURCE);
                Session target = Session.open(job.target(), Side.TARGET)) {
            for (Table table : Catalog.tablesNamed(source, job.tables())) {
                new ChunkedCopy(source, target, table.name()).run();
            }
        }
    }
}
