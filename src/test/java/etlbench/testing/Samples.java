package etlbench.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;

/** The public sample databases, loaded once. Tests only read them. */
public final class Samples {
    private static final Map<String, TestDatabase> LOADED = new HashMap<>();

    private Samples() {}

    public static synchronized TestDatabase named(String name) {
        Assume.programs("psql");
        return LOADED.computeIfAbsent(name, key -> load(TestServer.source().database(), name));
    }

    public static TestDatabase load(TestDatabase database, String name) {
        if (name.equals("pagila")) {
            database.run(
                    "psql",
                    "-Xq",
                    "-v",
                    "ON_ERROR_STOP=1",
                    "-f",
                    Assume.sample("pagila/pagila-schema.sql").toString(),
                    "-f",
                    Assume.sample("pagila/pagila-data.sql").toString());
            return database;
        }
        try {
            // The script begins by making a database of its own.
            String script = Files.readString(Assume.sample("chinook/Chinook_PostgreSql.sql"));
            return database.execute(script.substring(script.indexOf("CREATE TABLE")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
