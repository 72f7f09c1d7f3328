package etlbench.sink.encode;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * How a column's numbers and dates are written.
 *
 * @param zone where a time without an offset is meant, when its column has a zone
 */
public record Spelling(Decimal decimal, DateOrder dateOrder, String zone) {
    /** What comes before the fraction of a number. */
    public enum Decimal {
        POINT,
        COMMA,
        /** A point is taken as PostgreSQL takes it, and a comma must leave no doubt. */
        UNKNOWN,
        /** The file has decimal commas elsewhere, or may have, so a point must leave no doubt either. */
        DISPUTED
    }

    /** The order of a date that is all numbers, where the year does not come first in four digits. */
    public enum DateOrder {
        DMY,
        MDY,
        YMD,
        UNKNOWN
    }

    /** For each column, this spelling with whatever the column's first values prove that the user did not say. */
    public List<Spelling> learntFrom(List<List<String>> samples) {
        boolean stated = decimal == Decimal.POINT || decimal == Decimal.COMMA;
        List<Decimal> marks = samples.stream()
                .map(sample -> stated ? decimal : proven(sample, Numbers::provenMark, Decimal.UNKNOWN))
                .toList();
        boolean disputed =
                marks.contains(Decimal.COMMA) || (decimal == Decimal.DISPUTED && !marks.contains(Decimal.POINT));
        List<Spelling> spellings = new ArrayList<>();
        for (int column = 0; column < samples.size(); column++) {
            Decimal mark = marks.get(column);
            spellings.add(new Spelling(
                    mark == Decimal.UNKNOWN && disputed ? Decimal.DISPUTED : mark,
                    dateOrder == DateOrder.UNKNOWN
                            ? proven(samples.get(column), Dates::provenOrder, dateOrder)
                            : dateOrder,
                    zone));
        }
        return spellings;
    }

    private static <T> T proven(List<String> sample, Function<String, Optional<T>> proof, T otherwise) {
        Set<T> proofs = new HashSet<>();
        sample.forEach(value -> proof.apply(value).ifPresent(proofs::add));
        return proofs.size() == 1 ? proofs.iterator().next() : otherwise;
    }
}
