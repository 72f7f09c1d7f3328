package etlbench.job.sql;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What in a statement may be a password: each string, and all that follows a word such as PASSWORD. */
record Secrets(String statement) {
    private static final String STRING = "'[^']*+'?";
    private static final String AFTER_HINT = "(?is)(passw(?:or)?d|pwd|identified|secret|://|\\bby(?=\\s*\")).*";
    private static final Pattern SECRET = Pattern.compile(STRING + "|" + AFTER_HINT);
    // Servers put what they repeat in quotes. PostgreSQL's driver repeats a whole statement that it cannot split.
    private static final Pattern ECHO = Pattern.compile("(?s)(?:(?<!\\w)['\"`]|(?<= in SQL )).*");
    private static final Pattern TOKEN = Pattern.compile("[^\\s'\"`]+");
    private static final Pattern WORD = Pattern.compile("(?U)\\w+");

    /** The statement on one line, without them. */
    String shown() {
        return statement
                .strip()
                .replaceAll("\\s+", " ")
                .replaceFirst(AFTER_HINT, "$1 ...")
                .replaceAll(STRING, "'...'");
    }

    /** An error without them. It may repeat them in part, unescaped or in lower case, so it is checked word by word. */
    String hiddenIn(String message) {
        String secrets = SECRET.matcher(statement)
                .results()
                .map(secret -> secret.group().toLowerCase(Locale.ROOT))
                .collect(joining(" "));
        Matcher echo = ECHO.matcher(message);
        if (secrets.isEmpty() || !echo.find()) {
            return message;
        }
        return message.substring(0, echo.start())
                + TOKEN.matcher(echo.group()).replaceAll(token -> isPartOf(secrets, token.group()) ? "***" : "$0");
    }

    private static boolean isPartOf(String secrets, String token) {
        String lower = token.toLowerCase(Locale.ROOT);
        List<String> words =
                WORD.matcher(lower).results().map(MatchResult::group).toList();
        return words.isEmpty()
                ? secrets.contains(lower.substring(0, 1))
                // A word of one or two letters is inside almost any text.
                : words.stream()
                        .allMatch(word -> word.length() > 2
                                ? secrets.contains(word)
                                : Pattern.compile("(?U)\\b" + word)
                                        .matcher(secrets)
                                        .find());
    }
}
