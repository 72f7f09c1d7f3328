package etlbench.job.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A job's query, with its strings, quoted names and comments told apart from its code. */
final class QueryText {
    private static final String COMMON = "\"(?:[^\"]++|\"\")*+\"|/\\*.*?\\*/";
    static final Pattern POSTGRESQL = Pattern.compile(
            "(?<![\\w$])[eE]'(?:[^'\\\\]++|\\\\.|'')*+'|'[^']*+'|(?<![\\w$])(\\$(?:[A-Za-z_]\\w*)?\\$).*?\\1|--[^\\n]*+|"
                    + COMMON,
            Pattern.DOTALL);
    static final Pattern MYSQL =
            Pattern.compile("'(?:[^'\\\\]++|\\\\.)*+'|`[^`]*+`|(?:#|--(?=\\s))[^\\n]*+|" + COMMON, Pattern.DOTALL);
    private static final Pattern KEY = Pattern.compile("(?<![\\w$])\\$1(?!\\d)");
    // The key may stand in brackets or a function, or have a cast.
    private static final String COMPARED = "%s=?\\s*(?:\\w*\\s*\\(\\s*)*\\$1(?!\\d)|\\$1(?:::\\w+)?\\s*%s";
    static final Pattern ABOVE_KEY = Pattern.compile(COMPARED.formatted("(?<![<=-])>", "<(?!>)"));
    static final Pattern BELOW_KEY = Pattern.compile(COMPARED.formatted("<", ">"));

    private static final Pattern LIST_MARK =
            Pattern.compile("(?i)[()\\[\\],]|\\bSELECT\\b(?:\\s+(?:DISTINCT|ALL)\\b)?|\\bFROM\\b");

    private final String text;
    // As long as the text, with comments blanked and whatever is quoted filled in.
    private final String code;

    /** @param quoted matches what is not code, in the server's dialect */
    QueryText(String query, Pattern quoted) {
        String masked = quoted.matcher(query)
                .replaceAll(part -> ("/-#".indexOf(query.charAt(part.start())) < 0 ? "'" : " ")
                        .repeat(part.group().length()));
        int end = masked.length();
        while (end > 0 && (masked.charAt(end - 1) == ';' || Character.isWhitespace(masked.charAt(end - 1)))) {
            end--;
        }
        text = query.substring(0, end);
        code = masked.substring(0, end);
    }

    boolean usesKey() {
        return holds(KEY);
    }

    /** Whether its code does, outside strings and comments. */
    boolean holds(Pattern pattern) {
        return pattern.matcher(code).find();
    }

    /** Whether it has this name, bare or quoted. */
    boolean names(String table) {
        String name = Pattern.quote(table);
        return holds(Pattern.compile("(?i)(?<![\\w$])" + name + "(?![\\w$])"))
                || Pattern.compile("[\"`]" + name + "[\"`]").matcher(text).find();
    }

    /** What the outermost SELECT lists. */
    SelectList selected() {
        List<String> items = new ArrayList<>();
        int depth = 0;
        int start = -1;
        for (Matcher mark = LIST_MARK.matcher(code); mark.find(); ) {
            String found = mark.group().toUpperCase(Locale.ROOT);
            depth += found.equals("(") || found.equals("[") ? 1 : 0;
            if (depth == 0 && start >= 0 && !found.startsWith("SELECT")) {
                items.add(uncommented(start, mark.start()));
                if (!found.equals(",")) {
                    break;
                }
                start = mark.end();
            } else if (depth == 0 && found.startsWith("SELECT")) {
                start = mark.end();
            }
            depth -= found.equals(")") || found.equals("]") ? 1 : 0;
        }
        // A query such as TABLE t has no list of its own.
        return new SelectList(items.isEmpty() ? List.of("*") : items);
    }

    /** The text, with its comments blanked. */
    String uncommented() {
        return uncommented(0, text.length());
    }

    private String uncommented(int from, int to) {
        StringBuilder kept = new StringBuilder();
        for (int index = from; index < to; index++) {
            kept.append(code.charAt(index) == ' ' ? ' ' : text.charAt(index));
        }
        return kept.toString();
    }

    /** The query with a constant for each {@code $1} and no closing semicolon, as COPY and a subquery need it. */
    String bind(String literal) {
        StringBuilder bound = new StringBuilder();
        int copied = 0;
        for (Matcher key = KEY.matcher(code); key.find(); copied = key.end()) {
            bound.append(text, copied, key.start()).append(' ').append(literal);
        }
        return bound.append(text, copied, text.length()).toString();
    }
}
