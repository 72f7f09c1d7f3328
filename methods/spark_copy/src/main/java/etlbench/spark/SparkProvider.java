package etlbench.spark;

import etlbench.copy.Fleet;
import etlbench.progress.Progress;

/** Makes {@code bench copy --spark MASTER} find Spark. */
public final class SparkProvider implements Fleet.Provider {
    @Override
    public Fleet open(String master, Progress progress) {
        return new SparkFleet(master, progress);
    }
}
