package etlbench.copy;

import etlbench.postgres.Threads;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;

/** A fleet of threads. As between machines, an errand and its result travel only as bytes. */
final class ThreadFleet implements Fleet {
    /** Each errand as it was sent. */
    final List<byte[]> sent = new CopyOnWriteArrayList<>();

    Runnable beforeEach = () -> {};

    private final int copies;

    /** @param copies how many times each errand runs at once. The last to end gives the result. */
    ThreadFleet(int copies) {
        this.copies = copies;
    }

    @Override
    public int slots() {
        return 2;
    }

    @Override
    public boolean mayGrow() {
        return true;
    }

    @Override
    public <T extends Serializable> T run(String title, Errand<T> errand) {
        beforeEach.run();
        byte[] bytes = pack(errand);
        sent.add(bytes);
        AtomicReference<byte[]> result = new AtomicReference<>();
        Threads.run(
                copies,
                index -> result.set(pack(ThreadFleet.<Errand<T>>unpack(bytes).run())),
                () -> {});
        return unpack(result.get());
    }

    @Override
    public void cancel() {}

    @Override
    public void close() {}

    private static byte[] pack(Serializable value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream stream = new ObjectOutputStream(bytes)) {
            stream.writeObject(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    static <T> T unpack(byte[] bytes) {
        try (ObjectInputStream stream = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            return (T) stream.readObject();
        } catch (IOException | ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }
}
