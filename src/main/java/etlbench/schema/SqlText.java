package etlbench.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Compares SQL that servers have printed. A server does not always print an expression as it read it from a dump, and
 * versions differ in what they quote and qualify. Each rule here undoes one such change, and none changes the meaning.
 */
public final class SqlText {
    private static final Pattern QUOTED = Pattern.compile("\"(?:[^\"]++|\"\")*+\"");
    private static final Pattern PLAIN = Pattern.compile("\"(?!true\"|false\")[a-z_][a-z0-9_]*\"");
    private static final Pattern NAME = Pattern.compile("(?s)[a-z_\"].*");

    private static final Pattern TOKEN = Pattern.compile(
            "(?s)(?<dollars>\\$\\w*\\$).*?\\k<dollars>|E?'(?<relation>(?:[^']++|'')*+)'::regclass|E?'(?:[^']++|'')*+'"
                    + "|\"(?:[^\"]++|\"\")*+\"|[\\p{L}\\p{N}_$]++|::|[-+*/<>=~!@#%^&|`?]++|\\S");

    // After these, a qualified name is not a column's.
    private static final Set<String> BEFORE_OTHER_NAMES =
            Set.of("::", "JOIN", "ONLY", "COLLATE", "INTO", "UPDATE", ".");

    private static final Set<String> CALLS_WITH_FROM = Set.of("EXTRACT", "SUBSTRING", "TRIM", "OVERLAY");

    private SqlText() {}

    /** @param otherVersion whether servers of different major versions printed the two */
    public static boolean isSame(String first, String second, boolean otherVersion) {
        List<String> ours = normal(first);
        List<String> theirs = normal(second);
        // The column that a full join merges has no qualifier either, and is another one than each table's.
        boolean qualifiersVary = otherVersion && !hasOutermostFullJoin(ours);
        int here = 0;
        int there = 0;
        while (here < ours.size() || there < theirs.size()) {
            boolean qualifiedHere = qualifiersVary && isColumnQualifier(ours, here);
            boolean qualifiedThere = qualifiersVary && isColumnQualifier(theirs, there);
            boolean aliasHere = isAliasOfCast(ours, here);
            boolean aliasThere = isAliasOfCast(theirs, there);
            // Version 16 stopped naming the table of a column where a query reads only one.
            if ((qualifiedHere && !at(theirs, there + 1).equals(".")) || (aliasHere && !aliasThere)) {
                here += 2;
            } else if ((qualifiedThere && !at(ours, here + 1).equals(".")) || (aliasThere && !aliasHere)) {
                there += 2;
            } else if (otherVersion && at(ours, here).equals(")") && continuesColumnsOfCall(theirs, there)) {
                there += 2;
            } else if (!at(ours, here++).equals(at(theirs, there++))) {
                return false;
            }
        }
        return true;
    }

    /** Without the quotes that only a keyword needs. */
    static String unquoted(String sql) {
        return sql.indexOf('"') < 0
                ? sql
                : QUOTED.matcher(sql)
                        .replaceAll(name -> Matcher.quoteReplacement(
                                PLAIN.matcher(name.group()).matches()
                                        ? name.group().replace("\"", "")
                                        : name.group()));
    }

    static List<String> tokens(String sql) {
        List<String> tokens = new ArrayList<>();
        Matcher token = TOKEN.matcher(sql);
        while (token.find()) {
            String relation = token.group("relation");
            if (relation != null) {
                tokens.addAll(List.of("'" + unquoted(relation) + "'", "::", "regclass"));
            } else {
                tokens.add(token.group().startsWith("\"") ? unquoted(token.group()) : token.group());
            }
        }
        return tokens;
    }

    private static List<String> normal(String sql) {
        List<String> tokens = tokens(sql);
        for (int index = tokens.size() - 1; index >= 0; index--) {
            String pair = tokens.get(index) + " " + at(tokens, index + 1);
            // Newer versions spell out these defaults of a column's name and of XMLSERIALIZE.
            if (pair.equals("AS \"?column?\"") || pair.equals("NO INDENT")) {
                tokens.subList(index, index + 2).clear();
            } else if (tokens.get(index).equals("(")) {
                flatten(tokens, index);
                castElements(tokens, index);
            }
        }
        return tokens;
    }

    /** BETWEEN and IN give {@code ((a AND b) AND c)}, which comes back as {@code (a AND b AND c)}. */
    private static void flatten(List<String> tokens, int open) {
        if (at(tokens, open + 1).equals("(")) {
            int close = closing(tokens, open + 1);
            String operator = at(tokens, close + 1);
            if ((operator.equals("AND") || operator.equals("OR"))
                    && split(tokens.subList(open + 2, close), operator).size() > 1) {
                tokens.remove(close);
                tokens.remove(open + 1);
            }
        }
    }

    /** IN on a varchar gives {@code (ARRAY[a, b])::text[]}, which comes back as {@code ARRAY[(a)::text, (b)::text]}. */
    private static void castElements(List<String> tokens, int open) {
        if (!at(tokens, open + 1).equals("ARRAY") || !at(tokens, open + 2).equals("[")) {
            return;
        }
        int close = closing(tokens, open + 2);
        int brackets = close + 3;
        while (NAME.matcher(at(tokens, brackets)).matches()
                || at(tokens, brackets).equals(".")) {
            brackets++;
        }
        if (!(at(tokens, close + 1) + at(tokens, close + 2) + at(tokens, brackets) + at(tokens, brackets + 1))
                .equals(")::[]")) {
            return;
        }
        List<String> array = new ArrayList<>(List.of("ARRAY", "["));
        for (List<String> element : split(tokens.subList(open + 3, close), ",")) {
            array.add("(");
            array.addAll(element);
            array.addAll(tokens.subList(close + 1, brackets));
            array.add(",");
        }
        array.set(array.size() - 1, "]");
        tokens.subList(open, brackets + 2).clear();
        tokens.addAll(open, array);
    }

    private static boolean isColumnQualifier(List<String> tokens, int index) {
        int before = index - 1;
        while (at(tokens, before).equals("(")) {
            before--;
        }
        // A FROM after DISTINCT, or inside a call such as EXTRACT, comes before an expression.
        boolean table = at(tokens, before).equals("FROM")
                && !at(tokens, before - 1).equals("DISTINCT")
                && !CALLS_WITH_FROM.contains(at(tokens, opening(tokens, before) - 1));
        return at(tokens, index + 1).equals(".")
                && NAME.matcher(tokens.get(index)).matches()
                && !at(tokens, index + 3).equals("(")
                && !BEFORE_OTHER_NAMES.contains(at(tokens, index - 1))
                && !table;
    }

    private static boolean hasOutermostFullJoin(List<String> tokens) {
        for (int index = 0; index < tokens.size(); index++) {
            if (tokens.get(index).equals("FULL")) {
                return true;
            } else if (Set.of("SELECT", "WITH").contains(at(tokens, index + 1))) {
                index = closing(tokens, index);
            }
        }
        return false;
    }

    /** A function in FROM is printed with all its columns, and a newer server's may have more: {@code f() s(a, b)}. */
    private static boolean continuesColumnsOfCall(List<String> tokens, int index) {
        int open = opening(tokens, index);
        return at(tokens, index).equals(",")
                && NAME.matcher(at(tokens, open - 1)).matches()
                && at(tokens, open - 2).equals(")");
    }

    /** The start of the brackets around this place. */
    private static int opening(List<String> tokens, int index) {
        int open = index;
        for (int depth = 0; open >= 0 && depth <= 0; depth += nesting(at(tokens, open))) {
            open--;
        }
        return open;
    }

    /** A literal in a select list is printed with a cast, after which the restored query names its column. */
    private static boolean isAliasOfCast(List<String> tokens, int index) {
        if (!at(tokens, index).equals("AS")) {
            return false;
        }
        int cast = index - 1;
        while (NAME.matcher(at(tokens, cast)).matches() || Set.of(".", "[", "]").contains(at(tokens, cast))) {
            cast--;
        }
        return at(tokens, cast).equals("::");
    }

    /** At each separator that is in no brackets. */
    private static List<List<String>> split(List<String> tokens, String separator) {
        List<List<String>> pieces = new ArrayList<>();
        int start = 0;
        for (int index = 0; index < tokens.size(); index = closing(tokens, index) + 1) {
            if (tokens.get(index).equals(separator)) {
                pieces.add(tokens.subList(start, index));
                start = index + 1;
            }
        }
        pieces.add(tokens.subList(start, tokens.size()));
        return pieces;
    }

    /** The end of the brackets that open here; the same place if none do. */
    private static int closing(List<String> tokens, int open) {
        int index = open;
        for (int depth = nesting(tokens.get(open)); depth > 0 && index < tokens.size(); ) {
            depth += nesting(at(tokens, ++index));
        }
        return index;
    }

    private static int nesting(String token) {
        return switch (token) {
            case "(", "[" -> 1;
            case ")", "]" -> -1;
            default -> 0;
        };
    }

    private static String at(List<String> tokens, int index) {
        return index >= 0 && index < tokens.size() ? tokens.get(index) : "";
    }
}
