package etlbench.files;

import java.util.regex.Pattern;

/** For files that people open in a spreadsheet, which would run a cell that starts like a formula. */
public final class Spreadsheets {
    private static final Pattern FORMULA = Pattern.compile("(?s)\\s*[=+@-].*");

    private Spreadsheets() {}

    public static String inert(String cell) {
        return FORMULA.matcher(cell).matches() ? "'" + cell : cell;
    }
}
