package etlbench.job.sql;

import etlbench.files.Folders;
import etlbench.postgres.Endpoint;
import etlbench.progress.Progress;
import etlbench.testing.TestDatabase;
import java.nio.file.Path;

/** Writes the job files of tests. */
final class JobText {
    static final String CSV = "type = \"csv\";";

    private JobText() {}

    static String conn(TestDatabase database) {
        Endpoint endpoint = database.endpoint();
        return "type = \"postgresql\"; host = \"%s\"; port = %d; dbnm = \"%s\"; user = \"%s\"; pass = %s;"
                .formatted(
                        endpoint.host(),
                        endpoint.port(),
                        endpoint.database(),
                        endpoint.user(),
                        quoted(endpoint.password()));
    }

    static String quoted(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    /** One end, on one line. {@code more} is further settings. */
    static String end(String conn, String data, String more) {
        return "{ conn: { " + conn + " }; data = " + quoted(data) + "; " + more + " };\n";
    }

    /** The source is on line 2 and the destination on line 3. */
    static Path write(Path folder, String settings, String source, String destination) {
        Path file = folder.resolve("job.conf");
        Folders.replace(file, settings + "\nsource: " + source + "destination: " + destination);
        return file;
    }

    /** Runs it in this JVM, which is quicker than the launcher. */
    static long run(Path file) {
        return new SqlJob(file, false, Progress.SILENT).run();
    }
}
