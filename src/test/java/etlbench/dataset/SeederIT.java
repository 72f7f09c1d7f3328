package etlbench.dataset;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import etlbench.progress.Progress;
import etlbench.testing.Assume;
import etlbench.testing.TestDatabase;
import etlbench.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SeederIT {
    private static final String HEADER = "UPRN,X_COORDINATE,Y_COORDINATE,LATITUDE,LONGITUDE";
    private static final String ROWS =
            "7,100.50,200.00,51.0000001,-0.1234567\n123456789012,1.00,2.25,60.5000000,1.7000000\n";
    private static final List<String> LOADED =
            List.of("(123456789012,1,2.25,60.5,1.7)", "(7,100.5,200,51.0000001,-0.1234567)");

    private final TestDatabase source = TestServer.source().database();

    @TempDir
    Path data;

    private void seed(TestDatabase database, String dataset) {
        new Seeder(Datasets.named(dataset, List.of(data))).seed(database.endpoint(), Progress.SILENT);
    }

    @Test
    void generatedRowsAreTheSameOnEveryVersionAndLookLikeTheRealOnes() {
        TestDatabase other = TestServer.oldest().database();
        seed(source, "20K");
        seed(other, "20k");
        assertThat(source.rows("os_open_uprn_20k")).hasSize(20_000).isEqualTo(other.rows("os_open_uprn_20k"));
        assertThat(source.number("""
                SELECT count(DISTINCT uprn) FROM os_open_uprn_20k
                WHERE uprn < 1e12 AND x_coordinate BETWEEN 0 AND 700000 AND y_coordinate BETWEEN 0 AND 1300000
                  AND latitude BETWEEN 49.8 AND 60.9 AND longitude BETWEEN -8.7 AND 1.8
                  AND scale(x_coordinate::text::numeric) <= 2 AND scale(latitude::text::numeric) <= 7""")).isEqualTo(20_000);
    }

    static Stream<String> savedFiles() {
        String clean = HEADER + "\n" + ROWS;
        return Stream.of(
                clean,
                "\uFEFF" + clean.replace("\n", "\r\n"),
                clean.replace(',', ';'),
                clean.toLowerCase(Locale.ROOT).strip(),
                "An export\n\n" + clean.replace("\n", "\n,,,,\n"),
                clean.replaceAll("([^,\n]+)", "\"$1\""));
    }

    @ParameterizedTest
    @MethodSource("savedFiles")
    void theRealFileIsUsedHoweverItWasSaved(String text) throws IOException {
        Files.writeString(data.resolve("osopenuprn_202601.csv"), text);
        seed(source, "full");
        assertThat(source.rows("os_open_uprn")).isEqualTo(LOADED);
    }

    @Test
    void aZipIsReadUpToTheSizeAskedForAndReplacesGeneratedRows() throws IOException {
        seed(source, "1");
        try (ZipOutputStream zip =
                new ZipOutputStream(Files.newOutputStream(data.resolve("osopenuprn_202601_csv.zip")))) {
            zip.putNextEntry(new ZipEntry("licence.txt"));
            zip.putNextEntry(new ZipEntry("osopenuprn_202601.csv"));
            zip.write((HEADER + "\n" + ROWS).getBytes(UTF_8));
        }
        seed(source, "1");
        assertThat(source.rows("os_open_uprn_1")).containsExactly(LOADED.get(1));
    }

    @Test
    void thePublicSampleLoads() throws IOException {
        Files.copy(Assume.sample("os-open-uprn/RECONSTRUCTED_bom_crlf.csv"), data.resolve("osopenuprn_202506.csv"));
        seed(source, "full");
        assertThat(source.rows("os_open_uprn")).hasSize(5).contains("(1,358260.99,172796.83,51.4526038,-2.6020703)");
    }

    @Test
    void aBadFileIsNamedAndTheOldRowsStay() throws IOException {
        seed(source, "10");
        Files.writeString(data.resolve("osopenuprn_202601.csv"), HEADER + "\n1.2E+11,1,2,3,4\n");
        assertThatThrownBy(() -> seed(source, "10")).hasMessageContainingAll("osopenuprn_202601.csv", "1.2E+11");
        assertThat(source.rows("os_open_uprn_10")).hasSize(10);
    }

    @Test
    void aTableThatSeedingDidNotCreateIsNeverReplaced() throws IOException {
        source.execute(Files.readString(Path.of("data/table_definitions.sql")))
                .execute("INSERT INTO os_open_uprn_2m VALUES (1, 2, 3, 4, 5)");
        assertThatThrownBy(() -> seed(source, "2m")).hasMessageContaining("was not made by seed-data");
        assertThat(source.rows("os_open_uprn_2m")).containsExactly("(1,2,3,4,5)");
        seed(source, "1");
        assertThat(source.table("os_open_uprn").columns())
                .isEqualTo(source.table("os_open_uprn_1").columns());
        source.execute("ALTER TABLE os_open_uprn_1 ADD mine int");
        assertThatThrownBy(() -> seed(source, "1")).hasMessageContaining("has been altered");
    }
}
