package etlbench.job.s3;

import etlbench.load.Shape;
import etlbench.postgres.ConnectionSettings;
import etlbench.postgres.Endpoint;
import etlbench.postgres.Side;
import etlbench.settings.Setting;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What a {@code .yml} file says. */
record JobFile(
        Endpoint database,
        String table,
        String bucket,
        int batchSize,
        Path downloads,
        List<Shape.Pick> fields,
        Path lists) {
    private static final int DEFAULT_BATCH_SIZE = 4;

    static JobFile of(Setting file) {
        Setting connection = file.require("db").require("conn_str");
        Setting s3 = file.require("s3");
        Optional<Setting> batchSize = s3.find("download_batch_size");
        if (batchSize.isPresent() && batchSize.get().count() == 0) {
            throw batchSize.get().mistake("must be at least 1");
        }
        return new JobFile(
                ConnectionSettings.asLibpq(Side.TARGET, connection.scalar(), connection.toString()),
                file.require("db").require("table_name").filled(),
                s3.require("bucket").filled(),
                batchSize
                        .map(size -> (int) Math.min(size.count(), Integer.MAX_VALUE))
                        .orElse(DEFAULT_BATCH_SIZE),
                Path.of(s3.find("downloads_dir").map(Setting::filled).orElse("downloads")),
                fields(file.require("parquet").require("desired_fields"), file.find("parquet_to_db")),
                Path.of(file.require("work_lists").require("dir").filled()));
    }

    private static List<Shape.Pick> fields(Setting desired, Optional<Setting> renames) {
        if (desired.items().isEmpty()) {
            throw desired.mistake("is empty");
        }
        return desired.items().stream()
                .map(Setting::filled)
                .map(field -> new Shape.Pick(
                        field,
                        renames.flatMap(names -> names.find(field))
                                .map(Setting::scalar)
                                .filter(column -> !column.isEmpty())
                                .orElse(null)))
                .toList();
    }
}
