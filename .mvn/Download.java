import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Fetches Maven for mvnw on a machine that may have a JDK and nothing else. Arguments: URL, SHA-512, file. */
public final class Download {
    public static void main(String[] arguments) throws NoSuchAlgorithmException {
        try (InputStream download = URI.create(arguments[0]).toURL().openStream()) {
            byte[] bytes = download.readAllBytes();
            String checksum = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-512").digest(bytes));
            if (!checksum.equals(arguments[1])) {
                throw new IOException("its SHA-512 is not the expected one");
            }
            Files.write(Path.of(arguments[2]), bytes);
        } catch (IOException e) {
            System.err.println("Cannot download " + arguments[0] + " (" + e + "). Install Maven 3.8 or newer, or set"
                    + " MVNW_URL to a mirror of that file.");
            System.exit(1);
        }
    }
}
