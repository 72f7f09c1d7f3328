package etlbench.spark;

import etlbench.copy.Fleet;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.util.Utils;
import org.postgresql.Driver;

/** Spark's settings for a copy. The user's own come first. */
final class Settings {
    private Settings() {}

    static SparkConf of(String master) {
        // Spark shows and logs the command line, where a URL may hold a password.
        System.clearProperty("sun.java.command");

        SparkConf settings = new SparkConf();
        if (!settings.contains("spark.submit.deployMode")) {
            doAsSparkSubmit(settings, master);
        }
        // The codec is native code, which is slow to load for the little that is sent.
        return settings.setMaster(master).setIfMissing("spark.broadcast.compress", "false");
    }

    private static void doAsSparkSubmit(SparkConf settings, String master) {
        Utils.loadDefaultSparkProperties(settings, null);
        settings.setIfMissing("spark.app.name", "bench copy");
        // Nobody has asked for a web server, through which anyone could stop the copy.
        settings.setIfMissing("spark.ui.enabled", "false");
        if (!master.startsWith("local")) {
            settings.setJars(Stream.concat(
                            Stream.of(settings.get("spark.jars", "").split(",", -1)),
                            Stream.of(Settings.class, Fleet.class, Driver.class).map(Settings::jarOf))
                    .toArray(String[]::new));
        }
    }

    private static String jarOf(Class<?> member) {
        return member.getProtectionDomain().getCodeSource().getLocation().toString();
    }
}
