package etlbench.format.csv;

import etlbench.format.Batch;
import etlbench.format.RowSink;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A record that may be no data: units below the header, or totals at the end. Only the user can tell, so it is a bad
 * record until they have.
 *
 * @param kind what it seems to hold
 */
record LabelRow(String kind, List<String> cells, boolean skipped) implements Batch {
    private static final Pattern TOTAL =
            Pattern.compile("(?i) *(grand |sub-?)?(totals?|sum|summe|gesamt|totaal|totale) ?:? *");
    private static final int FEWEST_TO_COMPARE = 3;

    /** Whether the first record has no digit, where the others have numbers or dates. */
    static boolean startsWithUnits(CsvLayout layout, String nullText) {
        List<List<String>> sample = layout.sample();
        if (sample.size() <= FEWEST_TO_COMPARE
                || sample.get(0).size() < layout.names().size()
                || sample.get(0).stream().anyMatch(cell -> cell.chars().anyMatch(Character::isDigit))) {
            return false;
        }
        List<String> first = sample.get(0);
        List<String> aboveValues = IntStream.range(0, layout.names().size())
                .filter(field -> Cells.areValues(sample.subList(1, sample.size()), field))
                .mapToObj(first::get)
                .toList();
        // One word in one column is as likely a mistake, and the column's type says so better.
        return aboveValues.size() > 1
                && aboveValues.stream()
                        .anyMatch(cell -> !cell.isBlank()
                                && !cell.equals(nullText)
                                && !cell.matches("(?i)[-+]?(nan|inf|infinity)"));
    }

    /** Whether it is such a word, and after that only numbers. */
    static boolean isTotals(List<String> cells) {
        List<String> filled = cells.stream().filter(cell -> !cell.isBlank()).toList();
        return filled.size() > 1
                && TOTAL.matcher(filled.get(0)).matches()
                && filled.stream().skip(1).allMatch(Cells::isValue);
    }

    @Override
    public int size() {
        return 1;
    }

    @Override
    public void writeTo(RowSink sink) {
        if (!skipped) {
            sink.begin(0);
            sink.malformed("it looks like a row of " + kind + " (" + String.join(", ", cells)
                    + "). Pass --label-rows skip to leave it out, or --label-rows keep if it is data");
        }
    }

    @Override
    public List<?> record(int index) {
        return cells;
    }
}
