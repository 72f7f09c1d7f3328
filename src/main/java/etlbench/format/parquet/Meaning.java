package etlbench.format.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import etlbench.format.Field;
import etlbench.format.Times;
import etlbench.format.Values;
import io.jhdf.object.datatype.FloatingPoint;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.EnumLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.Float16LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntervalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.JsonLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * What the values of a primitive column stand for.
 *
 * @param plain whether the value is the integer or the double that is stored
 */
record Meaning(String type, Function<ColumnReader, Object> value, boolean plain) {
    private static final long JULIAN_DAY_OF_1970 = 2_440_588;
    private static final long DAY_MICROSECONDS = 86_400_000_000L;

    private Meaning(String type, Function<ColumnReader, Object> value) {
        this(type, value, false);
    }

    static Meaning of(PrimitiveType column) {
        LogicalTypeAnnotation logical = column.getLogicalTypeAnnotation();
        PrimitiveTypeName physical = column.getPrimitiveTypeName();
        ToLongFunction<ColumnReader> number =
                physical == PrimitiveTypeName.INT32 ? ColumnReader::getInteger : ColumnReader::getLong;
        if (logical instanceof IntLogicalTypeAnnotation integer) {
            return integer(integer.getBitWidth(), integer.isSigned(), number);
        } else if (logical instanceof DecimalLogicalTypeAnnotation decimal) {
            int scale = decimal.getScale();
            return new Meaning(
                    decimal.getPrecision() > 1000 ? "numeric" : "numeric(" + decimal.getPrecision() + "," + scale + ")",
                    physical == PrimitiveTypeName.INT32 || physical == PrimitiveTypeName.INT64
                            ? reader -> BigDecimal.valueOf(number.applyAsLong(reader), scale)
                            : reader -> new BigDecimal(new BigInteger(bytes(reader)), scale));
        } else if (logical instanceof DateLogicalTypeAnnotation) {
            return new Meaning("date", reader -> finite(reader.getInteger(), Integer.MAX_VALUE, LocalDate::ofEpochDay));
        } else if (logical instanceof TimeLogicalTypeAnnotation time) {
            ChronoUnit unit = ChronoUnit.valueOf(time.getUnit().name());
            return new Meaning(
                    Times.type("time", unit), reader -> timeOfDay(Duration.of(number.applyAsLong(reader), unit)));
        } else if (logical instanceof TimestampLogicalTypeAnnotation time) {
            ChronoUnit unit = ChronoUnit.valueOf(time.getUnit().name());
            LongFunction<Object> moment = Times.since1970(unit, time.isAdjustedToUTC());
            return new Meaning(
                    Times.type(time.isAdjustedToUTC() ? "timestamptz" : "timestamp", unit),
                    reader -> finite(reader.getLong(), Long.MAX_VALUE, moment));
        } else if (logical instanceof StringLogicalTypeAnnotation
                || logical instanceof EnumLogicalTypeAnnotation
                || logical instanceof JsonLogicalTypeAnnotation) {
            return new Meaning(logical instanceof JsonLogicalTypeAnnotation ? "jsonb" : "text", Meaning::text);
        } else if (logical instanceof UUIDLogicalTypeAnnotation) {
            return new Meaning("uuid", reader -> {
                ByteBuffer halves = ByteBuffer.wrap(bytes(reader));
                return new UUID(halves.getLong(), halves.getLong());
            });
        } else if (logical instanceof IntervalLogicalTypeAnnotation) {
            return new Meaning("interval", Meaning::interval);
        } else if (logical instanceof Float16LogicalTypeAnnotation) {
            return new Meaning(
                    "real", reader -> FloatingPoint.toFloat(littleEndian(reader).getShort()));
        }
        // BSON, geometry and any annotation of the future keep their physical type.
        return switch (physical) {
            case BOOLEAN -> new Meaning("boolean", ColumnReader::getBoolean);
            case INT32 -> integer(Integer.SIZE, true, number);
            case INT64 -> integer(Long.SIZE, true, number);
            case FLOAT -> new Meaning("real", ColumnReader::getFloat);
            case DOUBLE -> new Meaning("double precision", ColumnReader::getDouble, true);
            case INT96 -> new Meaning(Times.type("timestamp", ChronoUnit.NANOS), Meaning::legacyTimestamp);
            case BINARY, FIXED_LEN_BYTE_ARRAY -> new Meaning("bytea", Meaning::bytes);
        };
    }

    private static Meaning integer(int bits, boolean signed, ToLongFunction<ColumnReader> number) {
        String type = Field.integerType(bits, signed);
        if (!signed && bits == Long.SIZE) {
            return new Meaning(type, reader -> new BigDecimal(Long.toUnsignedString(reader.getLong())));
        }
        return signed || bits < Integer.SIZE
                ? new Meaning(type, number::applyAsLong, true)
                : new Meaning(type, reader -> Integer.toUnsignedLong(reader.getInteger()));
    }

    /** DuckDB writes the infinities as the largest number and its negation. */
    private static Object finite(long number, long largest, LongFunction<Object> meaning) {
        return number == largest ? "infinity" : number == -largest ? "-infinity" : meaning.apply(number);
    }

    private static Object timeOfDay(Duration time) {
        return time.equals(Duration.ofDays(1)) ? "24:00:00" : LocalTime.ofNanoOfDay(time.toNanos());
    }

    private static Object text(ColumnReader reader) {
        ByteBuffer bytes = reader.getBinary().toByteBuffer();
        return Values.text(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining(), UTF_8);
    }

    private static Object interval(ColumnReader reader) {
        ByteBuffer parts = littleEndian(reader);
        return Integer.toUnsignedLong(parts.getInt()) + " months " + Integer.toUnsignedLong(parts.getInt()) + " days "
                + BigDecimal.valueOf(Integer.toUnsignedLong(parts.getInt()), 3) + " seconds";
    }

    /** Spark lets its microseconds overflow on the way to INT96, and overflowing back undoes that. */
    private static Object legacyTimestamp(ColumnReader reader) {
        ByteBuffer parts = littleEndian(reader);
        long nanoseconds = parts.getLong();
        long microseconds = (parts.getInt() - JULIAN_DAY_OF_1970) * DAY_MICROSECONDS + nanoseconds / 1000;
        Instant instant = Instant.EPOCH.plus(microseconds, ChronoUnit.MICROS).plusNanos(nanoseconds % 1000);
        return LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    }

    private static byte[] bytes(ColumnReader reader) {
        return reader.getBinary().getBytes();
    }

    private static ByteBuffer littleEndian(ColumnReader reader) {
        return ByteBuffer.wrap(bytes(reader)).order(ByteOrder.LITTLE_ENDIAN);
    }
}
