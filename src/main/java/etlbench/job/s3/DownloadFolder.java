package etlbench.job.s3;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import etlbench.failure.Failure;
import etlbench.load.s3.Bucket;
import etlbench.postgres.Fingerprint;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Downloads a bucket's objects side by side, under names of our own: no key has a say in where its file goes. */
final class DownloadFolder implements AutoCloseable {
    private static final int MOST_THREADS = 32;
    private static final byte[] PARQUET = "PAR1".getBytes(ISO_8859_1);

    private final Bucket bucket;
    private final Path folder;
    private final ExecutorService threads = Executors.newFixedThreadPool(MOST_THREADS);
    private final Map<String, Future<?>> started = new HashMap<>();

    DownloadFolder(Bucket bucket, Path folder) throws IOException {
        this.bucket = bucket;
        this.folder = Files.createDirectories(folder.toAbsolutePath());
    }

    Path file(String key) {
        return folder.resolve("bench-" + Fingerprint.of(bucket.address(key)) + ".parquet");
    }

    void start(List<String> keys) {
        keys.forEach(key ->
                started.computeIfAbsent(key, absent -> threads.submit(() -> bucket.download(key, file(key)))));
    }

    /** Waits for a download, and throws its failure. */
    void await(String key) throws IOException {
        try {
            requireNonNull(started.get(key)).get();
        } catch (InterruptedException e) {
            throw Failure.interrupted(e);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof Failure failure ? failure : Failure.failed(String.valueOf(e.getCause()), e);
        }
        // The loader would take anything else for CSV, and an empty file for one with no rows.
        try (InputStream start = Files.newInputStream(file(key))) {
            if (!Arrays.equals(start.readNBytes(PARQUET.length), PARQUET)) {
                throw Failure.failed(bucket.address(key) + " is not a Parquet file.");
            }
        }
    }

    void delete(String key) throws IOException {
        started.remove(key);
        Files.deleteIfExists(file(key));
    }

    @Override
    public void close() throws IOException {
        threads.shutdownNow();
        for (String key : List.copyOf(started.keySet())) {
            delete(key);
        }
    }
}
