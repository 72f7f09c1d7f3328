import java.io.StringReader
import java.util.Properties
import org.apache.spark.sql.{SaveMode, SparkSession}
import scala.util.Using

/** Reads a table in partitions, and inserts each in batches. common/spark/settings.sh sets the variables. */
object Copy {
  def main(arguments: Array[String]): Unit = Using.resource(SparkSession.builder().getOrCreate()) { spark =>
    val predicates = sys.env("PARTITION_PREDICATES").linesIterator.toArray
    val generated = sys.env("GENERATED_COLUMNS").linesIterator.toSeq
    spark.read
      .jdbc(sys.env("SOURCE_JDBC_URL"), sys.env("SOURCE_TABLE"), predicates, jdbcProperties("ORIGIN"))
      .drop(generated: _*)
      .write
      .mode(SaveMode.Append)
      .jdbc(sys.env("TARGET_JDBC_URL"), sys.env("TARGET_TABLE"), jdbcProperties("TARGET"))
  }

  private def jdbcProperties(side: String): Properties = {
    val properties = new Properties
    properties.load(new StringReader(sys.env("JDBC_PROPERTIES")))
    properties.setProperty("user", sys.env(s"${side}_USER"))
    properties.setProperty("password", sys.env(s"${side}_PASS"))
    properties
  }
}
