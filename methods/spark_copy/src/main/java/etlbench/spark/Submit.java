package etlbench.spark;

import etlbench.cli.Main;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;

/** What spark-submit starts. The arguments are those of {@code bench copy}. */
public final class Submit {
    private Submit() {}

    public static void main(String[] arguments) {
        Main.main(Stream.concat(Stream.of("copy", "--spark", new SparkConf().get("spark.master")), Stream.of(arguments))
                .toArray(String[]::new));
    }
}
