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
            // This is spark-submit's part. Without it, nobody asked for a web server that anyone can reach.
            Utils.loadDefaultSparkProperties(settings, null);
            settings.setIfMissing("spark.ui.enabled", "false");
            settings.setAppName("bench copy");
        }
        settings.setMaster(master);
        // The default codec is native code, which is slow to load for the little that is sent.
        settings.setIfMissing("spark.broadcast.compress", "false");
        if (master.startsWith("local[") || master.equals("local")) {
            settings.setIfMissing("spark.driver.host", "127.0.0.1");
        } else if (!settings.contains("spark.submit.deployMode")) {
            settings.setJars(Stream.concat(
                            Stream.of(settings.get("spark.jars", "").split(",")),
                            Stream.of(Settings.class, Fleet.class, Driver.class).map(Settings::jarOf))
                    .toArray(String[]::new));
        }
        return settings;
    }

    private static String jarOf(Class<?> member) {
        return member.getProtectionDomain().getCodeSource().getLocation().toString();
    }
}
