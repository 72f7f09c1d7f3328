package etlbench.job.sql;

import etlbench.settings.Setting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * What a {@code .conf} file says.
 *
 * @param commit rows in a transaction, or 0 for all
 * @param notifyEvery rows between two lines of progress, or 0 for none
 */
record JobFile(long commit, long notifyEvery, End source, End destination) {
    enum Type {
        POSTGRESQL,
        MYSQL,
        CSV
    }

    /**
     * The source or the destination.
     *
     * @param connection the fields that are not empty, under libpq's names
     * @param key a column of the source, or a query of the destination
     */
    record End(
            Type type,
            Map<String, String> connection,
            List<Step> pre,
            Optional<Step> key,
            Step data,
            List<Step> post) {}

    private static final Map<String, String> LIBPQ_NAMES = Map.of(
            "host", "host", "port", "port", "dbnm", "dbname", "user", "user", "pass", "password", "sslmode", "sslmode");

    static JobFile of(Setting file) {
        file.allowOnly("commit", "notify", "source", "destination");
        End source = end(file.require("source"));
        End destination = end(file.require("destination"));
        if (destination.key().isPresent() && (source.type() == Type.CSV || destination.type() == Type.CSV)) {
            throw destination.key().get().setting().mistake("must be empty: a job with a CSV file is not incremental");
        }
        return new JobFile(
                file.find("commit").map(Setting::count).orElse(0L),
                file.find("notify").map(Setting::count).orElse(0L),
                source,
                destination);
    }

    private static End end(Setting group) {
        group.allowOnly("conn", "pre", "key", "data", "post");
        Setting conn = group.require("conn");
        conn.allowOnly("type", "host", "port", "dbnm", "user", "pass", "sslmode");
        Type type = conn.find("type").map(JobFile::type).orElse(Type.POSTGRESQL);
        Map<String, String> connection = new HashMap<>();
        LIBPQ_NAMES.forEach((name, libpqName) -> conn.find(name)
                .map(Setting::scalar)
                .filter(value -> !value.isEmpty())
                .ifPresent(value -> connection.put(libpqName, value)));
        connection.remove("port", "0");
        Setting data = group.require("data");
        return new End(
                type,
                connection,
                statements(group, "pre", type),
                group.find("key").flatMap(Step::of),
                Step.of(data).orElseThrow(() -> data.mistake("is empty")),
                statements(group, "post", type));
    }

    private static Type type(Setting setting) {
        return switch (setting.scalar().toLowerCase(Locale.ROOT)) {
            case "postgresql", "postgres", "" -> Type.POSTGRESQL;
            case "mysql", "mariadb" -> Type.MYSQL;
            case "csv" -> Type.CSV;
            default -> throw setting.mistake("must be postgresql, mysql or csv");
        };
    }

    private static List<Step> statements(Setting group, String name, Type type) {
        List<Step> steps = new ArrayList<>();
        for (Setting item : group.find(name).map(Setting::items).orElse(List.of())) {
            Step.of(item).ifPresent(steps::add);
        }
        if (type == Type.CSV && !steps.isEmpty()) {
            throw group.require(name).mistake("must be empty: a CSV file runs no statements");
        }
        return steps;
    }
}
