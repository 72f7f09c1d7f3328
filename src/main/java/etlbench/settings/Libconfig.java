package etlbench.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import etlbench.failure.Failure;
import etlbench.files.TextFiles;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads libconfig's syntax. No message quotes the file, which holds passwords. */
public final class Libconfig {

    private static final Pattern BLANK = Pattern.compile("(?:\\s++|(?:#|//)[^\\r\\n]*+|/\\*(?s:.*?)\\*/)*+");
    private static final Pattern NAME = Pattern.compile("[A-Za-z*][\\w*-]*+");
    private static final Pattern STRING = Pattern.compile("\"((?:[^\"\\\\]++|\\\\(?s:.))*+)\"");
    private static final Pattern ESCAPE = Pattern.compile("\\\\([\\\\\"fnrt])|(?:\\\\[xX]\\p{XDigit}{2})++");
    private static final Pattern HEXADECIMAL = Pattern.compile("0[xX](\\p{XDigit}{1,16})L{0,2}\\b");
    private static final Pattern WORD =
            Pattern.compile("\\+?(-?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?|(?i:true|false))L{0,2}(?![\\w.])");

    private final String file;
    private final String text;
    private int position;
    private int line = 1;

    private Libconfig(String file, String text) {
        this.file = file;
        this.text = text;
    }

    public static Setting read(Path file) {
        return parse(file.toString(), TextFiles.read(file));
    }

    static Setting parse(String file, String text) {
        Map<String, Setting> members = new LinkedHashMap<>();
        new Libconfig(file, text).wholeFile("", members, 0);
        return new Setting(file, 1, "", null, members);
    }

    private void wholeFile(String path, Map<String, Setting> members, int depth) {
        settings(path, members, depth);
        if (position < text.length()) {
            throw expected("the name of a setting");
        }
    }

    private void settings(String path, Map<String, Setting> members, int depth) {
        while (true) {
            if (accept("@include")) {
                String included = string().orElseThrow(() -> expected("a file name in double quotes"));
                int deeper = below(depth);
                new Libconfig(included, TextFiles.read(Path.of(included))).wholeFile(path, members, deeper);
                continue;
            }
            Optional<String> name = match(NAME).map(MatchResult::group);
            if (name.isEmpty()) {
                return;
            }
            int nameLine = line;
            if (!accept("=") && !accept(":")) {
                throw expected("= or : after the name", nameLine);
            }
            Setting setting = value(Setting.below(path, name.get()), depth);
            if (members.put(name.get(), setting) != null) {
                throw setting.mistake("is set twice");
            }
            if (!accept(";")) {
                accept(",");
            }
        }
    }

    private Setting value(String path, int depth) {
        match(BLANK);
        int firstLine = line;
        Map<String, Setting> members = new LinkedHashMap<>();
        if (accept("{")) {
            settings(path, members, below(depth));
            close("}", "the name of a setting", firstLine);
        } else if (accept("(")) {
            items(path, members, below(depth), ")");
        } else if (accept("[")) {
            items(path, members, below(depth), "]");
        } else {
            return new Setting(file, firstLine, path, scalar(), members);
        }
        return new Setting(file, firstLine, path, null, members);
    }

    private void items(String path, Map<String, Setting> members, int depth, String bracket) {
        int firstLine = line;
        do {
            if (accept(bracket)) {
                return;
            }
            String number = Integer.toString(members.size() + 1);
            members.put(number, value(path + "[" + number + "]", depth));
        } while (accept(","));
        close(bracket, "a comma", firstLine);
    }

    private void close(String bracket, String alternative, int firstLine) {
        if (!accept(bracket)) {
            throw expected(alternative + ", or " + bracket + " to close what line " + firstLine + " opened");
        }
    }

    private String scalar() {
        return string().or(() -> match(HEXADECIMAL).map(number -> new BigInteger(number.group(1), 16).toString()))
                .or(() -> match(WORD).map(word -> word.group(1)))
                .orElseThrow(() -> expected(
                        text.startsWith("\"", position)
                                ? "an end to this string"
                                : "a value; text needs double quotes"));
    }

    /** Strings that follow one another are one string. */
    private Optional<String> string() {
        StringBuilder joined = null;
        for (Optional<MatchResult> part = match(STRING); part.isPresent(); part = match(STRING)) {
            joined = joined == null ? new StringBuilder() : joined;
            joined.append(ESCAPE.matcher(part.get().group(1))
                    .replaceAll(escape -> Matcher.quoteReplacement(unescape(escape))));
        }
        return Optional.ofNullable(joined).map(StringBuilder::toString);
    }

    private static String unescape(MatchResult escape) {
        return escape.group(1) != null
                ? escape.group().translateEscapes()
                : new String(HexFormat.of().parseHex(escape.group().replaceAll("\\\\.", "")), UTF_8);
    }

    private boolean accept(String symbol) {
        match(BLANK);
        boolean found = text.startsWith(symbol, position);
        position += found ? symbol.length() : 0;
        return found;
    }

    private Optional<MatchResult> match(Pattern token) {
        if (!token.equals(BLANK)) {
            match(BLANK);
        }
        Matcher matcher = token.matcher(text).region(position, text.length());
        if (!matcher.lookingAt()) {
            return Optional.empty();
        }
        for (; position < matcher.end(); position++) {
            line += text.charAt(position) == '\n' ? 1 : 0;
        }
        return Optional.of(matcher);
    }

    private int below(int depth) {
        if (depth == Setting.DEEPEST) {
            throw expected("no more than " + Setting.DEEPEST + " levels of groups, lists and included files");
        }
        return depth + 1;
    }

    private Failure expected(String what) {
        return expected(text.startsWith("/*", position) ? "an end to this comment" : what, line);
    }

    private Failure expected(String what, int onLine) {
        return Failure.refused(file + " line " + onLine + ": syntax error. Expected " + what + ".");
    }
}
