package etlbench.copy.pages;

import static java.util.Objects.requireNonNull;

import etlbench.postgres.Column;
import etlbench.sink.CopyWriter;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/**
 * Turns a heap page into binary COPY rows, whole or not at all. This is the fast, ugly loop.
 *
 * <p>VACUUM marks a page all-visible only when every open snapshot sees all of its rows, and any later insert, update or
 * delete clears the mark. A page that bears it while our snapshot is open therefore holds exactly the rows that the
 * snapshot sees there. What is left of a row lock or of a delete that rolled back can be ignored.
 */
public final class PageDecoder {
    public static final int PAGE_BYTES = 8192;

    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    // Offsets and flags, as in the server's bufpage.h, itemid.h and htup_details.h.
    private static final int PAGE_FLAGS = 10;
    private static final int PAGE_ITEMS_END = 12;
    private static final int PAGE_SIZE_AND_VERSION = 18;
    private static final int PAGE_ITEMS = 24;
    private static final int ALL_VISIBLE = 4;
    private static final int LAYOUT_VERSION = 4;
    private static final int ITEM_IN_USE = 1;
    private static final int ROW_ATTRIBUTE_COUNT = 18;
    private static final int ROW_FLAGS = 20;
    private static final int ROW_HEADER_LENGTH = 22;
    private static final int ROW_NULL_BITMAP = 23;
    private static final int HAS_NULLS = 1;
    private static final int HAS_TOAST = 4;

    // Beside its own bytes, a value takes a length, and a numeric a longer header too.
    private static final int MOST_ADDED_TO_A_VALUE = 12;
    private static final int REFUSED = -1;

    private final Storage[] storages;
    private final int[] widths;
    private final int[] alignments;
    private final byte[][] absents;
    private final int fields;
    private final int mostAddedToARow;
    // The page with the bytes of each word in reverse, which one native call makes faster than a loop here could.
    private final long[] words = new long[PAGE_BYTES / Long.BYTES];
    private byte[] output = new byte[2 * PAGE_BYTES];
    private int length;

    PageDecoder(List<Attribute> attributes, List<Column> columns) {
        storages = new Storage[attributes.size()];
        widths = new int[storages.length];
        alignments = new int[storages.length];
        absents = new byte[storages.length][];
        fields = columns.size();
        int added = Short.BYTES;
        int next = 0;
        for (int index = 0; index < storages.length; index++) {
            Attribute attribute = attributes.get(index);
            boolean wanted = next < fields && columns.get(next).name().equals(attribute.name());
            storages[index] = wanted ? requireNonNull(Storage.of(columns.get(next++))) : Storage.SKIPPED;
            widths[index] = attribute.width();
            alignments[index] = attribute.alignment();
            absents[index] = wanted ? attribute.absent() : new byte[0];
            added += MOST_ADDED_TO_A_VALUE + absents[index].length;
        }
        mostAddedToARow = added;
    }

    /** Writes the page's rows, or none of them and returns false: then they must be read through SQL. */
    public boolean decode(byte[] page, CopyWriter writer) {
        int rows = decode(page);
        if (rows != REFUSED) {
            writer.rows(rows, output, length);
        }
        return rows != REFUSED;
    }

    /** Returns how many rows the output then holds. */
    int decode(byte[] page) {
        // A server that stores its high bytes first fails this too.
        if (unsignedShort(page, PAGE_SIZE_AND_VERSION) != (PAGE_BYTES | LAYOUT_VERSION)
                || (unsignedShort(page, PAGE_FLAGS) & ALL_VISIBLE) == 0) {
            return REFUSED;
        }
        ByteBuffer.wrap(page).asLongBuffer().get(words);
        int rows = 0;
        length = 0;
        try {
            for (int at = PAGE_ITEMS, end = unsignedShort(page, PAGE_ITEMS_END); at < end; at += Integer.BYTES) {
                int item = (int) INT.get(page, at);
                if ((item >>> 15 & 3) == ITEM_IN_USE) {
                    if (!row(page, item & 0x7fff, item >>> 17)) {
                        return REFUSED;
                    }
                    rows++;
                }
            }
        } catch (IndexOutOfBoundsException damaged) {
            return REFUSED;
        }
        return rows;
    }

    private boolean row(byte[] page, int start, int size) {
        int stored = unsignedShort(page, start + ROW_ATTRIBUTE_COUNT) & 0x7ff;
        int flags = page[start + ROW_FLAGS];
        if ((flags & HAS_TOAST) != 0 || stored > storages.length) {
            return false;
        }
        if (output.length - length < size + mostAddedToARow) {
            output = Arrays.copyOf(output, 2 * (length + size + mostAddedToARow));
        }
        byte[] out = output;
        int to = putShort(out, length, fields);
        int from = start + (page[start + ROW_HEADER_LENGTH] & 0xff);
        for (int index = 0; index < stored; index++) {
            Storage storage = storages[index];
            if ((flags & HAS_NULLS) != 0 && (page[start + ROW_NULL_BITMAP + (index >> 3)] >> (index & 7) & 1) == 0) {
                to = storage == Storage.SKIPPED ? to : putInt(out, to, -1);
                continue;
            }
            int width = widths[index];
            if (width < 0 && (page[from] & 1) != 0) {
                // A short value has a length of one byte, which is never zero as padding is, and is not aligned.
                width = ((page[from++] & 0xff) >> 1) - 1;
            } else {
                from = (from + alignments[index] - 1) & -alignments[index];
                if (width < 0) {
                    int header = (int) INT.get(page, from);
                    // The low bits mark a compressed value.
                    width = (header & 3) != 0 ? REFUSED : (header >>> 2) - Integer.BYTES;
                    from += Integer.BYTES;
                }
            }
            if (width < 0 || width > start + size - from) {
                return false;
            }
            if (storage == Storage.NUMBER) {
                INT.set(out, to, width << 24);
                to = putNumber(from, width, out, to + Integer.BYTES);
            } else if (storage != Storage.SKIPPED) {
                to = field(storage, page, from, width, out, to);
            }
            from += width;
        }
        for (int index = stored; index < storages.length; index++) {
            System.arraycopy(absents[index], 0, out, to, absents[index].length);
            to += absents[index].length;
        }
        length = to;
        // If the values do not end where the row does, the layout is not what the catalog led us to think.
        return from == start + size;
    }

    private int field(Storage storage, byte[] page, int from, int width, byte[] out, int start) {
        if (storage == Storage.NUMERIC) {
            return numeric(page, from, width, out, start);
        }
        int to = putInt(out, start, width);
        if (storage == Storage.BYTES) {
            System.arraycopy(page, from, out, to, width);
        } else {
            putNumber(from, Long.BYTES, out, to);
            for (int done = Long.BYTES; done < width; done += Integer.BYTES) {
                putNumber(from + done, Integer.BYTES, out, to + done);
            }
        }
        return to + width;
    }

    /** A number is aligned, so it lies within one word. All eight bytes are written, and what follows covers the spare ones. */
    private int putNumber(int from, int width, byte[] out, int to) {
        LONG.set(out, to, words[from >> 3] >>> (Byte.SIZE * (Long.BYTES - (from & 7) - width)));
        return to + width;
    }

    /** The two top bits of the stored header say which of three forms it has. The digits count in ten thousands. */
    private static int numeric(byte[] page, int from, int width, byte[] out, int start) {
        int header = unsignedShort(page, from);
        int digits = from + Short.BYTES;
        int sign = header;
        int weight = 0;
        int scale = 0;
        if (header >> 14 == 2) {
            // The short form: a bit of sign, six of scale, and seven of signed weight.
            sign = (header & 0x2000) << 1;
            scale = header >> 7 & 0x3f;
            weight = header << 25 >> 25;
        } else if (header >> 14 < 2) {
            sign = header & 0x4000;
            scale = header & 0x3fff;
            weight = unsignedShort(page, digits);
            digits += Short.BYTES;
        }
        // Otherwise it is NaN or an infinity, whose header is sent as its sign.
        int count = (from + width - digits) / Short.BYTES;
        int to = putInt(out, start, (4 + count) * Short.BYTES);
        to = putInt(out, to, count << 16 | (weight & 0xffff));
        to = putInt(out, to, sign << 16 | scale);
        for (int digit = 0; digit < count; digit++) {
            to = putShort(out, to, unsignedShort(page, digits + digit * Short.BYTES));
        }
        return to;
    }

    private static int unsignedShort(byte[] page, int at) {
        return (page[at] & 0xff) | (page[at + 1] & 0xff) << 8;
    }

    private static int putShort(byte[] out, int at, int value) {
        out[at] = (byte) (value >> 8);
        out[at + 1] = (byte) value;
        return at + Short.BYTES;
    }

    private static int putInt(byte[] out, int at, int value) {
        return putShort(out, putShort(out, at, value >> 16), value);
    }
}
