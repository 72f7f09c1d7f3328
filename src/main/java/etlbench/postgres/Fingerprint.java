package etlbench.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Short, stable names for longer texts: for locks, ledgers and cache folders. */
public final class Fingerprint {
    private Fingerprint() {}

    /** The first 16 hex digits of the text's SHA-256. */
    public static String of(String text) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)), 0, 8);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every Java runtime has SHA-256", e);
        }
    }

    /** The same as a key for an advisory lock. */
    public static long lockKey(String text) {
        return HexFormat.fromHexDigitsToLong(of(text));
    }
}
