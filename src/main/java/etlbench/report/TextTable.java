package etlbench.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rows of cells in aligned columns. */
public final class TextTable {
    private final List<List<String>> rows = new ArrayList<>();
    private final Set<Integer> leftAligned;

    /** Columns are numbered from 0, and align to the right unless they are listed. The header is optional. */
    public TextTable(Set<Integer> leftAligned, String... header) {
        this.leftAligned = leftAligned;
        if (header.length > 0) {
            add(header);
        }
    }

    public void add(String... cells) {
        rows.add(Stream.of(cells).map(TextTable::printable).toList());
    }

    /** Text from a plugin or a catalog may hold line breaks, a terminal's escape codes, and what XML forbids. */
    static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cs}\\x{FFFE}\\x{FFFF}]", " ");
    }

    @Override
    public String toString() {
        int[] widths = IntStream.range(0, rows.get(0).size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElse(0))
                .toArray();
        StringBuilder text = new StringBuilder();
        for (List<String> row : rows) {
            StringJoiner line = new StringJoiner("  ");
            for (int column = 0; column < widths.length; column++) {
                String padding = " ".repeat(widths[column] - row.get(column).length());
                line.add(leftAligned.contains(column) ? row.get(column) + padding : padding + row.get(column));
            }
            text.append(line.toString().stripTrailing()).append('\n');
        }
        return text.toString();
    }
}
