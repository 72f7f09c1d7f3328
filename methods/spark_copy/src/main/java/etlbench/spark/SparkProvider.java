package etlbench.spark;

import etlbench.copy.Fleet;

/** Makes {@code bench copy --spark MASTER} find Spark. */
public final class SparkProvider implements Fleet.Provider {
    @Override
    public Fleet open(String master) {
        return new SparkFleet(master);
    }
}
