package etlbench.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.regex.Pattern;

/** Takes the spaces around the fields out of CSV that was typed as {@code id, name, city}. Those in quotes stay. */
final class Padding extends InputStream {
    private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"");

    private enum Place {
        BEFORE_FIELD,
        UNQUOTED,
        QUOTED,
        AFTER_QUOTE
    }

    private final InputStream rest;
    private final byte delimiter;
    private final byte[] bytes;
    private int next;
    private int length;
    private Place place = Place.BEFORE_FIELD;
    // Held back until it shows whether the field goes on.
    private long spaces;

    /** @param first what has been read already, from the start of a record */
    Padding(byte[] first, InputStream rest, char delimiter) {
        this.bytes = Arrays.copyOf(first, Math.max(first.length, 1 << 16));
        this.length = first.length;
        this.rest = rest;
        this.delimiter = (byte) delimiter;
    }

    /** Whether the header has a space after every delimiter between its names. */
    static boolean isIn(byte[] head, CsvLayout layout) {
        String header = new String(head, layout.headerOffset(), layout.dataOffset() - layout.headerOffset(), UTF_8);
        String[] cells =
                QUOTED.matcher(header).replaceAll("name").strip().split(Pattern.quote("" + layout.delimiter()));
        return cells.length > 1 && Arrays.stream(cells).skip(1).allMatch(cell -> cell.startsWith(" "));
    }

    @Override
    public int read(byte[] into, int offset, int most) throws IOException {
        int count = 0;
        for (int octet; count < most && (octet = read()) >= 0; count++) {
            into[offset + count] = (byte) octet;
        }
        return count == 0 && most > 0 ? -1 : count;
    }

    @Override
    public int read() throws IOException {
        while (next < length || refill()) {
            byte octet = bytes[next];
            if (place == Place.QUOTED) {
                place = octet == '"' ? Place.AFTER_QUOTE : place;
            } else if (octet == ' ') {
                spaces += place == Place.BEFORE_FIELD ? 0 : 1;
                next++;
                continue;
            } else if (octet == delimiter || octet == '\n' || octet == '\r') {
                spaces = 0;
                place = Place.BEFORE_FIELD;
            } else if (spaces > 0) {
                spaces--;
                place = Place.UNQUOTED;
                return ' ';
            } else {
                place = octet == '"' && place != Place.UNQUOTED ? Place.QUOTED : Place.UNQUOTED;
            }
            next++;
            return octet & 0xFF;
        }
        return -1;
    }

    private boolean refill() throws IOException {
        next = 0;
        length = rest.readNBytes(bytes, 0, bytes.length);
        return length > 0;
    }

    @Override
    public void close() throws IOException {
        rest.close();
    }
}
