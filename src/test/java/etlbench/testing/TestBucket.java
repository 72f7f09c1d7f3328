package etlbench.testing;

import etlbench.files.Folders;
import etlbench.files.TemporaryFolder;
import etlbench.load.s3.Bucket;
import etlbench.local.Cluster;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** A bucket on S3Proxy, a real S3 server. It starts on loopback at first use, and goes when the tests end. */
public record TestBucket(String name) {
    private static final String IDENTITY = "tester";
    private static final String SECRET = "secret-of-the-tests";
    private static final AtomicInteger NAMES = new AtomicInteger();

    private static final class Server {
        static final int PORT = Cluster.freePort();
        static final S3Client CLIENT = start();

        private static S3Client start() {
            TemporaryFolder folder = TemporaryFolder.create();
            Folders.replace(folder.resolve("s3proxy.conf"), """
                    s3proxy.endpoint=http://127.0.0.1:%d
                    s3proxy.authorization=aws-v2-or-v4
                    s3proxy.identity=%s
                    s3proxy.credential=%s
                    jclouds.provider=transient
                    """.formatted(PORT, IDENTITY, SECRET));
            try {
                ProcessBuilder command = new ProcessBuilder(
                                Path.of(System.getProperty("java.home"), "bin", "java")
                                        .toString(),
                                "-XX:TieredStopAtLevel=1",
                                "-XX:+UseSerialGC",
                                "-jar",
                                "target/s3proxy.jar",
                                "--properties",
                                folder.resolve("s3proxy.conf").toString())
                        .redirectErrorStream(true)
                        .redirectOutput(new File("target/s3proxy.log"));
                command.environment().putAll(variables(PORT));
                Process server = command.start();
                Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                    server.destroyForcibly();
                    folder.close();
                }));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            Await.until("S3Proxy listens", Server::listens);
            // An upload fails on each kept connection that the server has closed.
            return settings()
                    .overrideConfiguration(client -> client.retryStrategy(retries -> retries.maxAttempts(10)))
                    .build();
        }

        static S3ClientBuilder settings() {
            return S3Client.builder()
                    .endpointOverride(URI.create("http://127.0.0.1:" + PORT))
                    .forcePathStyle(true)
                    .region(Region.US_EAST_1)
                    .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                    .credentialsProvider(
                            StaticCredentialsProvider.create(AwsBasicCredentials.create(IDENTITY, SECRET)));
        }

        private static boolean listens() {
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), PORT)) {
                return socket.isConnected();
            } catch (IOException notYet) {
                return false;
            }
        }
    }

    public static TestBucket create() {
        String name = "bucket-" + NAMES.incrementAndGet();
        Server.CLIENT.createBucket(request -> request.bucket(name));
        return new TestBucket(name);
    }

    public TestBucket put(String key, byte[] content) {
        Server.CLIENT.putObject(request -> request.bucket(name).key(key), RequestBody.fromBytes(content));
        return this;
    }

    public Bucket open() {
        return new Bucket(name, Server.settings());
    }

    public static int port() {
        return Server.PORT;
    }

    /** Points a command's AWS settings at the server, and at nothing else. */
    public Bench reachedBy(Bench bench) {
        variables(port()).forEach(bench::with);
        return bench;
    }

    private static Map<String, String> variables(int port) {
        return Map.of(
                "AWS_ENDPOINT_URL_S3", "http://127.0.0.1:" + port,
                "AWS_REGION", "us-east-1",
                "AWS_ACCESS_KEY_ID", IDENTITY,
                "AWS_SECRET_ACCESS_KEY", SECRET,
                "AWS_EC2_METADATA_DISABLED", "true",
                "AWS_CONFIG_FILE", "/dev/null",
                "AWS_SHARED_CREDENTIALS_FILE", "/dev/null");
    }
}
