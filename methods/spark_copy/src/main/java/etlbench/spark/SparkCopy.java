package etlbench.spark;

import etlbench.copy.Fleet;
import etlbench.method.Job;
import etlbench.method.builtin.CopyParallel;
import etlbench.progress.Progress;
import java.util.Optional;

/** The benchmark's method: {@code copy_parallel} with the master that the other Spark methods have. */
public final class SparkCopy extends CopyParallel {
    static final String MASTER = "local[*]";

    @Override
    public void run(Job job) {
        try (Fleet fleet = new SparkFleet(MASTER, Progress.SILENT)) {
            run(job, Optional.of(fleet));
        }
    }
}
