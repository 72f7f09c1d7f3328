package etlbench.dataset;

import static java.util.Objects.requireNonNullElse;

import etlbench.failure.Failure;
import etlbench.load.DirectLoad;
import etlbench.postgres.Session;
import etlbench.progress.Progress;
import etlbench.progress.Units;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The first {@code limit} rows of Ordnance Survey's OS Open UPRN, from its CSV file or the zip that holds it. */
record UprnFile(Path file, String table, long limit) implements Dataset.Contents {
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
        if (new DirectLoad(source, "public." + table, progress).file(file, limit) == 0) {
            throw Failure.refused(file + " has no rows.");
        }
    }
}
