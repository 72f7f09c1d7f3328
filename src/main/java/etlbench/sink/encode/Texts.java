package etlbench.sink.encode;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.NumberOutput;
import etlbench.format.Source;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Any value as text that PostgreSQL reads back exactly. Lists and maps are JSON. */
public final class Texts {
    private static final int LONGEST_QUOTATION = 80;

    /** Loaded only for nested values. */
    private static final class Json {
        static final JsonFactory FACTORY = new JsonFactory();
    }

    private Texts() {}

    public static String of(Object value) {
        if (value instanceof String text) {
            return text;
        } else if (value instanceof Double number) {
            // Java's own text is not always the shortest that reads back the same.
            return NumberOutput.toString(number, true);
        } else if (value instanceof Float number) {
            return NumberOutput.toString(number, true);
        } else if (value instanceof BigDecimal number) {
            return number.toPlainString();
        } else if (value instanceof byte[] bytes) {
            return "\\x" + HexFormat.of().formatHex(bytes);
        } else if (value instanceof LocalDate date) {
            return dated(date, "");
        } else if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        } else if (value instanceof LocalDateTime time) {
            return dated(time.toLocalDate(), " " + of(time.toLocalTime()));
        } else if (value instanceof Instant || value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
            OffsetDateTime utc = Instant.from((TemporalAccessor) value).atOffset(ZoneOffset.UTC);
            return dated(utc.toLocalDate(), " " + of(utc.toLocalTime()) + "+00");
        }
        return value instanceof Collection || value instanceof Map ? json(value) : value.toString();
    }

    /** A value for a message: in quotes, and cut short. */
    public static String quoted(Object value) {
        String text = of(value).replace("\0", "\\0");
        return '"' + (text.length() > LONGEST_QUOTATION ? text.substring(0, LONGEST_QUOTATION) + "…" : text) + '"';
    }

    private static String dated(LocalDate date, String time) {
        String year = Integer.toString(date.getYear() > 0 ? date.getYear() : 1 - date.getYear());
        String iso = date.toString();
        return "0".repeat(Math.max(0, 4 - year.length()))
                + year
                + iso.substring(iso.length() - "-01-01".length())
                + time
                + (date.getYear() > 0 ? "" : " BC");
    }

    static String json(Object value) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = Json.FACTORY.createGenerator(text)) {
            write(value, json, 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static void write(@Nullable Object value, JsonGenerator json, int depth) throws IOException {
        if (depth > Source.DEEPEST_NESTING) {
            throw new Misfit("is nested deeper than the limit of " + Source.DEEPEST_NESTING);
        } else if (value == null) {
            json.writeNull();
        } else if (value instanceof Boolean truth) {
            json.writeBoolean(truth);
        } else if (value instanceof BigDecimal
                || (value instanceof Number number && Double.isFinite(number.doubleValue()))) {
            json.writeNumber(of(value));
        } else if (value instanceof Collection<?> list) {
            json.writeStartArray();
            for (Object element : list) {
                write(element, json, depth + 1);
            }
            json.writeEndArray();
        } else if (value instanceof Map<?, ?> map) {
            json.writeStartObject();
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                json.writeFieldName(of(requireNonNullElse(entry.getKey(), "null")));
                write(entry.getValue(), json, depth + 1);
            }
            json.writeEndObject();
        } else {
            json.writeString(of(value));
        }
    }
}
