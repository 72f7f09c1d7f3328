package etlbench.sink.encode;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.time.zone.ZoneOffsetTransition;
import org.jspecify.annotations.Nullable;

/**
 * A date, a time of day, or both.
 *
 * @param day from {@link #EPOCH}; the smallest and largest longs are the infinities
 * @param nanoseconds into the day, or {@link #NO_TIME}
 * @param zone null if none was given
 */
record Moment(long day, long nanoseconds, @Nullable ZoneId zone) {
    static final LocalDate EPOCH = LocalDate.of(2000, 1, 1);
    static final long EPOCH_DAY = EPOCH.toEpochDay();
    static final long DAY_NANOSECONDS = 86_400_000_000_000L;
    static final long NO_TIME = -1;

    static Moment of(Object value) {
        if (value instanceof LocalDate date) {
            return new Moment(date.toEpochDay() - EPOCH_DAY, NO_TIME, null);
        } else if (value instanceof LocalDateTime time) {
            return new Moment(
                    time.toLocalDate().toEpochDay() - EPOCH_DAY,
                    time.toLocalTime().toNanoOfDay(),
                    null);
        } else if (value instanceof Instant || value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
            Instant instant = Instant.from((TemporalAccessor) value);
            return new Moment(
                    Math.floorDiv(instant.getEpochSecond(), 86_400) - EPOCH_DAY,
                    Math.floorMod(instant.getEpochSecond(), 86_400) * 1_000_000_000L + instant.getNano(),
                    ZoneOffset.UTC);
        }
        throw new Misfit("is not a date");
    }

    boolean isInfinite() {
        return day == Long.MAX_VALUE || day == Long.MIN_VALUE;
    }

    /** Seconds east of UTC. Where clocks change, a time that is skipped or repeated is read as PostgreSQL reads it. */
    int offsetIn(ZoneId place) {
        if (place instanceof ZoneOffset fixed) {
            return fixed.getTotalSeconds();
        }
        LocalDateTime local = EPOCH.plusDays(day).atStartOfDay().plusNanos(Math.max(0, nanoseconds));
        ZoneOffsetTransition change = place.getRules().getTransition(local);
        return (change == null
                        ? place.getRules().getOffset(local)
                        : change.isGap() ? change.getOffsetBefore() : change.getOffsetAfter())
                .getTotalSeconds();
    }
}
