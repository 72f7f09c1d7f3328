package etlbench.dataset;

import static etlbench.postgres.Sql.literal;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import etlbench.failure.Failure;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Session;
import etlbench.progress.Progress;
import etlbench.progress.Units;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.postgresql.copy.CopyIn;

/** The first {@code limit} rows of Ordnance Survey's OS Open UPRN, from its CSV file or the zip that holds it. */
record UprnFile(Path file, String table, long limit) implements Dataset.Contents {
    private static final Set<String> COLUMNS = Set.of("uprn", "x_coordinate", "y_coordinate", "latitude", "longitude");
    private static final int LINES_BEFORE_HEADER = 20;
    private static final int MESSAGE_CHARACTERS = 1 << 16;

    /** The newest release in the first folder that has one. The release's date is in the name. */
    static Optional<Path> find(List<Path> folders) {
        for (Path folder : folders) {
            String[] names = requireNonNullElse(folder.toFile().list(), new String[0]);
            Optional<String> newest = Stream.of(names)
                    .filter(name -> name.matches("(?i)osopenuprn_.*\\.(csv|zip)"))
                    .max(String.CASE_INSENSITIVE_ORDER);
            if (newest.isPresent()) {
                return newest.map(folder::resolve);
            }
        }
        return Optional.empty();
    }

    @Override
    public String origin() {
        return "OS Open UPRN, " + file.getFileName() + " of "
                + Units.count(file.toFile().length(), "byte")
                + ". Contains Ordnance Survey data © Crown copyright and database right";
    }

    @Override
    public void fill(Session source, Progress progress) {
        try {
            if (file.toString().toLowerCase(Locale.ROOT).endsWith(".zip")) {
                try (ZipFile zip = new ZipFile(file.toFile())) {
                    ZipEntry csv = zip.stream()
                            .filter(entry -> entry.getName().matches("(?i)(.*/)?osopenuprn[^/]*\\.csv"))
                            .findFirst()
                            .orElseThrow(() -> Failure.refused(file + " holds no osopenuprn_*.csv."));
                    load(zip.getInputStream(csv), source, progress);
                }
            } else {
                load(Files.newInputStream(file), source, progress);
            }
        } catch (IOException e) {
            source.abort();
            throw Failure.refused("Cannot read " + file + ": " + e.getMessage(), e);
        } catch (SQLException e) {
            source.abort();
            throw Failure.refused(
                    file + " does not hold OS Open UPRN rows: "
                            + DatabaseFailure.of(source.endpoint(), e).getMessage(),
                    e);
        }
    }

    private void load(InputStream csv, Session source, Progress progress) throws IOException, SQLException {
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(csv, UTF_8))) {
            CopyIn copy = source.copyManager().copyIn(copyStatement(lines));
            StringBuilder message = new StringBuilder();
            long rows = 0;
            for (String line = lines.readLine(); line != null && rows < limit; line = lines.readLine()) {
                if (line.chars().allMatch(character -> ",;|\t \"".indexOf(character) >= 0)) {
                    continue;
                }
                message.append(line).append('\n');
                rows++;
                if (message.length() >= MESSAGE_CHARACTERS) {
                    send(message, copy);
                    progress.status("Seeding from " + file.getFileName() + ": " + Units.count(rows, "row"));
                }
            }
            send(message, copy);
            if (copy.endCopy() == 0) {
                throw Failure.refused(file + " has no rows.");
            }
        }
    }

    private static void send(StringBuilder message, CopyIn copy) throws SQLException {
        byte[] bytes = message.toString().getBytes(UTF_8);
        copy.writeToCopy(bytes, 0, bytes.length);
        message.setLength(0);
    }

    /** Reads up to the header, which gives the separator and the order of the columns. */
    private String copyStatement(BufferedReader lines) throws IOException {
        for (int number = 0; number < LINES_BEFORE_HEADER; number++) {
            String line = requireNonNullElse(lines.readLine(), "").toLowerCase(Locale.ROOT);
            for (String separator : List.of(",", ";", "\t", "|")) {
                List<String> names = Stream.of(line.split(Pattern.quote(separator)))
                        .map(name -> name.replaceAll("[\"\uFEFF]", "").strip().replace(' ', '_'))
                        .toList();
                if (names.size() == COLUMNS.size() && names.containsAll(COLUMNS)) {
                    return "COPY " + table + " (" + String.join(", ", names) + ") FROM STDIN (FORMAT csv, DELIMITER "
                            + literal(separator) + ")";
                }
            }
        }
        throw Failure.refused(file
                + " must be UTF-8 with the columns UPRN,X_COORDINATE,Y_COORDINATE,LATITUDE,LONGITUDE and no others.");
    }
}
