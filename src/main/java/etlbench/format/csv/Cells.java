package etlbench.format.csv;

import java.util.List;
import java.util.regex.Pattern;

/** Tells words from numbers and dates by their looks, which is enough to tell a label from data. */
final class Cells {
    private static final Pattern VALUE = Pattern.compile(" *[-+($€£]*[.,]?\\d[-+\\d.,:/'TZeE%) ]*");

    private Cells() {}

    static boolean isValue(String cell) {
        return VALUE.matcher(cell).matches();
    }

    /** Whether this field holds a number or a date in some row, and nothing else in any. */
    static boolean areValues(List<List<String>> rows, int field) {
        List<String> filled = rows.stream()
                .filter(row -> field < row.size() && !row.get(field).isBlank())
                .map(row -> row.get(field))
                .toList();
        return !filled.isEmpty() && filled.stream().allMatch(Cells::isValue);
    }
}
