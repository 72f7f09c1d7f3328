package etlbench.report;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A table for the page, for Markdown or for a terminal. A column with nothing in it is left out. */
record Grid(List<Heading> headings, List<Row> rows) {
    record Heading(String title, boolean numeric) {}

    record Row(List<Cell> cells) {}

    /**
     * @param detail shown beneath the text, or after it
     * @param order the number that it sorts by; empty for a cell that sorts by its text
     */
    record Cell(String text, String detail, String order) {
        static final Cell EMPTY = of("");

        static Cell of(String text) {
            return new Cell(text, "", "");
        }

        static Cell of(Optional<? extends Number> number, Function<Double, String> format) {
            return number.map(Number::doubleValue)
                    .map(value -> new Cell(format.apply(value), "", value.toString()))
                    .orElse(EMPTY);
        }

        Cell with(String more) {
            return new Cell(text, more, order);
        }

        String inline() {
            return detail.isEmpty() ? text : text + " (" + detail + ")";
        }
    }

    record Column<T>(String title, Function<T, Cell> cell) {}

    static <T> Grid of(List<T> subjects, List<Column<T>> columns) {
        List<Heading> headings = new ArrayList<>();
        List<Row> rows =
                subjects.stream().map(subject -> new Row(new ArrayList<>())).toList();
        for (Column<T> column : columns) {
            List<Cell> cells = subjects.stream().map(column.cell()).toList();
            if (cells.stream().anyMatch(cell -> !cell.text().isEmpty())) {
                headings.add(new Heading(
                        column.title(),
                        cells.stream().anyMatch(cell -> !cell.order().isEmpty())));
                IntStream.range(0, rows.size())
                        .forEach(row -> rows.get(row).cells().add(cells.get(row)));
            }
        }
        return new Grid(headings, rows);
    }

    String text() {
        TextTable table = new TextTable(
                IntStream.range(0, headings.size())
                        .filter(column -> !headings.get(column).numeric())
                        .boxed()
                        .collect(toSet()),
                headings.stream().map(Heading::title).toArray(String[]::new));
        rows.forEach(row -> table.add(row.cells().stream().map(Cell::inline).toArray(String[]::new)));
        return table.toString();
    }
}
