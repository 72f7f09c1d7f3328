package etlbench.harness;

import etlbench.postgres.Endpoint;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A loopback port that leads to a server as a distant link would: every byte is held back for half a round trip in each
 * direction. It loses nothing, and holds so much that it sets no limit of its own on one stream.
 */
final class DelayedLink implements AutoCloseable {
    private static final int READ_BYTES = 128 * 1024;
    private static final int MOST_BYTES_UNDER_WAY = 16 << 20;

    /** @param bytes none at the end of the stream */
    @SuppressWarnings("ArrayRecordComponent")
    private record Parcel(byte[] bytes, long dueAt) {}

    private final Endpoint server;
    private final long oneWayNanoseconds;
    private final @Nullable ServerSocket door;

    DelayedLink(Endpoint server, Duration roundTrip) {
        this.server = server;
        this.oneWayNanoseconds = roundTrip.toNanos() / 2;
        this.door = roundTrip.isZero() ? null : listen();
    }

    private ServerSocket listen() {
        try {
            ServerSocket socket = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
            start(() -> {
                while (true) {
                    Socket client = socket.accept();
                    start(() -> connect(client));
                }
            });
            return socket;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The server by way of this link. With no delay there is no link, and nothing in between. */
    Endpoint entrance() {
        return door == null
                ? server
                : new Endpoint(
                        door.getInetAddress().getHostAddress(),
                        door.getLocalPort(),
                        server.database(),
                        server.user(),
                        server.password(),
                        server.options());
    }

    private void connect(Socket client) throws IOException, InterruptedException {
        // TCP's handshake takes a round trip too.
        waitUntil(System.nanoTime() + 2 * oneWayNanoseconds);
        try (client;
                Socket far = new Socket(server.host(), server.port())) {
            client.setTcpNoDelay(true);
            far.setTcpNoDelay(true);
            start(() -> carry(client, far));
            carry(far, client);
        }
    }

    private void carry(Socket from, Socket to) throws IOException, InterruptedException {
        BlockingQueue<Parcel> underWay = new LinkedBlockingQueue<>();
        Semaphore room = new Semaphore(MOST_BYTES_UNDER_WAY);
        start(() -> {
            try {
                byte[] buffer = new byte[READ_BYTES];
                for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
                    room.acquire(count);
                    underWay.add(new Parcel(Arrays.copyOf(buffer, count), System.nanoTime() + oneWayNanoseconds));
                }
            } finally {
                underWay.add(new Parcel(new byte[0], System.nanoTime() + oneWayNanoseconds));
            }
        });
        try {
            OutputStream out = new BufferedOutputStream(to.getOutputStream(), READ_BYTES);
            for (Parcel parcel = underWay.take(); parcel.bytes().length > 0; parcel = underWay.take()) {
                waitUntil(parcel.dueAt());
                out.write(parcel.bytes());
                room.release(parcel.bytes().length);
                Parcel next = underWay.peek();
                if (next == null || next.bytes().length == 0 || next.dueAt() > System.nanoTime()) {
                    out.flush();
                }
            }
            to.shutdownOutput();
        } finally {
            // If the far end has gone, the reader must not wait for room.
            room.release(MOST_BYTES_UNDER_WAY);
        }
    }

    private static void waitUntil(long moment) {
        for (long left = moment - System.nanoTime(); left > 0; left = moment - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }

    private interface Work {
        void run() throws IOException, InterruptedException;
    }

    private static void start(Work work) {
        Thread thread = new Thread(
                () -> {
                    try {
                        work.run();
                    } catch (IOException | InterruptedException closed) {
                        // Either end finds that out as it would over a real link.
                    }
                },
                "delayed link");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() {
        try {
            if (door != null) {
                door.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
