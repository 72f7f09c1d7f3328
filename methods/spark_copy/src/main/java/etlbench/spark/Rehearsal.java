package etlbench.spark;

import etlbench.copy.Fleet;
import etlbench.progress.Progress;

/** Loads the classes that starting Spark and running a task take, for the build to archive. It needs no database. */
public final class Rehearsal implements Fleet.Errand<String> {
    public static void main(String[] arguments) {
        try (Fleet fleet = new SparkFleet(SparkCopy.MASTER, Progress.SILENT)) {
            fleet.run("Rehearsing", new Rehearsal());
        }
    }

    @Override
    public String run() {
        return "";
    }
}
