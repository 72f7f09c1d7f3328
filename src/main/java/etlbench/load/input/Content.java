package etlbench.load.input;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * What identifies a file whatever it is called: its length and two independent checksums. Together they are one of 64
 * bits, and take a tenth of the time that SHA-256 would.
 */
public record Content(long bytes, String checksum) {
    /** Of the file's first {@code limit} bytes, or all if it has fewer. */
    public static Content of(String name, Path file, long limit) {
        CRC32 first = new CRC32();
        CRC32C second = new CRC32C();
        // Outside the heap, the bytes are copied once less. But that memory is freed late, so small files do without.
        ByteBuffer buffer =
                file.toFile().length() > 1 << 24 ? ByteBuffer.allocateDirect(1 << 18) : ByteBuffer.allocate(1 << 16);
        long bytes = 0;
        try (FileChannel channel = FileChannel.open(file)) {
            while (bytes < limit
                    && channel.read(buffer.clear().limit((int) Math.min(buffer.capacity(), limit - bytes))) >= 0) {
                bytes += buffer.position();
                first.update(buffer.flip());
                second.update(buffer.rewind());
            }
        } catch (IOException e) {
            throw Part.unreadable(name, e);
        }
        return new Content(bytes, HexFormat.of().toHexDigits(first.getValue() << Integer.SIZE | second.getValue()));
    }
}
