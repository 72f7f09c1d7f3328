package etlbench.method.builtin;

import etlbench.copy.Copy;
import etlbench.copy.CopyRequest;
import etlbench.copy.Fleet;
import etlbench.method.JavaMethod;
import etlbench.method.Job;
import etlbench.postgres.Endpoints;
import etlbench.progress.Progress;
import etlbench.verify.Selection;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** The engine of {@code bench copy}, without its own verification: the harness validates every method alike. Sequences are no part of any method's job, and the role may be unable to read them. */
public class CopyParallel implements JavaMethod {
    @Override
    public String name() {
        return "copy_parallel";
    }

    @Override
    public String description() {
        return "bench copy: binary COPY of parallel ranges under one snapshot, with a ledger and indexes built afterwards";
    }

    @Override
    public boolean checkpoint() {
        return true;
    }

    @Override
    public OptionalInt easiness() {
        return OptionalInt.of(5);
    }

    CopyRequest.Reader reader() {
        return CopyRequest.Reader.SQL;
    }

    @Override
    public void run(Job job) {
        run(job, Optional.empty());
    }

    protected void run(Job job, Optional<Fleet> fleet) {
        CopyRequest request = new CopyRequest(
                new Endpoints(job.source(), job.target()),
                Selection.ofTables(job.tables()),
                CopyRequest.Mode.REFUSE,
                reader(),
                OptionalInt.empty(),
                true,
                false,
                false,
                OptionalLong.empty(),
                OptionalLong.empty());
        new Copy(request, fleet, Progress.SILENT).run(plan -> {});
    }
}
