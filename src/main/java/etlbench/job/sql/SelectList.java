package etlbench.job.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The items between a query's SELECT and its FROM, which tell what column a name such as {@code o.id} became. */
final class SelectList {
    private static final String NAME = InsertStart.NAME;
    private static final Pattern PART = Pattern.compile(NAME);
    private static final Pattern COLUMN =
            Pattern.compile("(?is)\\s*(%1$s(?:\\.%1$s)*+)(?:\\s+(?:AS\\s+)?%1$s)?\\s*".formatted(NAME));

    // Each as the parts of its name, in lower case; none for an expression.
    private final List<List<String>> items;

    SelectList(List<String> written) {
        items = written.stream()
                .map(COLUMN::matcher)
                .map(item -> item.matches() ? parts(item.group(1)) : List.<String>of())
                .toList();
    }

    /** The only field that this column can be, by its own name or by its alias. */
    OptionalInt position(String column, List<Field> fields) {
        List<String> key = parts(column);
        if (key.isEmpty()) {
            return OptionalInt.empty();
        }
        OptionalInt labelled = only(IntStream.range(0, fields.size())
                .filter(field -> fields.get(field).name().equalsIgnoreCase(key.get(key.size() - 1))));
        if (key.size() == 1 && labelled.isPresent()) {
            return labelled;
        }
        OptionalInt item = only(IntStream.range(0, items.size()).filter(index -> agree(items.get(index), key)));
        if (item.isPresent()) {
            int index = item.getAsInt();
            if (items.subList(0, index).stream().noneMatch(SelectList::isStar)) {
                return item;
            }
            return items.subList(index, items.size()).stream().noneMatch(SelectList::isStar)
                    ? OptionalInt.of(fields.size() - (items.size() - index))
                    : labelled;
        }
        // Otherwise a field of that name is another table's, and its order would be the wrong one.
        List<String> star = new ArrayList<>(key);
        star.set(star.size() - 1, "*");
        return items.stream().anyMatch(other -> agree(other, star)) ? labelled : OptionalInt.empty();
    }

    private static List<String> parts(String name) {
        return PART.matcher(name)
                .results()
                .map(part -> InsertStart.unquoted(part.group()).toLowerCase(Locale.ROOT))
                .toList();
    }

    /** Whether the two are one name, as far as both are qualified. */
    private static boolean agree(List<String> one, List<String> other) {
        int shared = Math.min(one.size(), other.size());
        return shared > 0
                && one.subList(one.size() - shared, one.size())
                        .equals(other.subList(other.size() - shared, other.size()));
    }

    private static boolean isStar(List<String> item) {
        return agree(item, List.of("*"));
    }

    private static OptionalInt only(IntStream candidates) {
        int[] found = candidates.toArray();
        return found.length == 1 ? OptionalInt.of(found[0]) : OptionalInt.empty();
    }
}
