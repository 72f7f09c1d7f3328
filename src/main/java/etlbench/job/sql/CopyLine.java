package etlbench.job.sql;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row in COPY's text form, in which every kind of source can speak to every kind of destination. */
final class CopyLine {
    private static final String NULL = "\\N";
    private static final String SPECIAL = "\\\t\n\r\b\f\013";
    private static final String ESCAPED = "\\tnrbfv";

    private CopyLine() {}

    /** The line, with its line break. */
    static String join(List<@Nullable String> values) {
        StringBuilder line = new StringBuilder();
        for (String value : values) {
            if (value == null) {
                line.append(NULL);
            } else {
                escape(value, line);
            }
            line.append('\t');
        }
        line.setCharAt(line.length() - 1, '\n');
        return line.toString();
    }

    /** The values of a line without its line break. */
    static List<@Nullable String> split(String line) {
        List<@Nullable String> values = new ArrayList<>();
        for (String field : line.split("\t", -1)) {
            values.add(field.indexOf('\\') < 0 ? field : field.equals(NULL) ? null : unescape(field));
        }
        return values;
    }

    private static void escape(String value, StringBuilder line) {
        for (int index = 0; index < value.length(); index++) {
            char character = value.charAt(index);
            int special = character < ' ' || character == '\\' ? SPECIAL.indexOf(character) : -1;
            if (special < 0) {
                line.append(character);
            } else {
                line.append('\\').append(ESCAPED.charAt(special));
            }
        }
    }

    private static String unescape(String field) {
        StringBuilder value = new StringBuilder();
        int index = 0;
        while (index < field.length()) {
            char character = field.charAt(index++);
            value.append(character == '\\' ? SPECIAL.charAt(ESCAPED.indexOf(field.charAt(index++))) : character);
        }
        return value.toString();
    }
}
