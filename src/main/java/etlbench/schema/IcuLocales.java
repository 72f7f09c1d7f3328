package etlbench.schema;

import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** From version 16 on, CREATE COLLATION rewrites an ICU locale such as {@code de_DE@collation=phonebook} as a language tag. */
final class IcuLocales {
    private static final Pattern LOCALE = Pattern.compile("^(PROVIDER icu, LOCALE ')([^'@]*)(?:@([^']*))?");

    private static final Map<String, String> TAG_WORDS = Map.ofEntries(
            Map.entry("collation", "co"),
            Map.entry("colalternate", "ka"),
            Map.entry("colbackwards", "kb"),
            Map.entry("colcaselevel", "kc"),
            Map.entry("colcasefirst", "kf"),
            Map.entry("colnormalization", "kk"),
            Map.entry("colnumeric", "kn"),
            Map.entry("colreorder", "kr"),
            Map.entry("colstrength", "ks"),
            Map.entry("primary", "level1"),
            Map.entry("secondary", "level2"),
            Map.entry("tertiary", "level3"),
            Map.entry("quaternary", "level4"),
            Map.entry("identical", "identic"),
            Map.entry("phonebook", "phonebk"),
            Map.entry("traditional", "trad"),
            Map.entry("dictionary", "dict"),
            Map.entry("non-ignorable", "noignore"),
            Map.entry("yes", "true"),
            Map.entry("no", "false"));

    private IcuLocales() {}

    /** A collation's definition with its locale as a tag. */
    static String canonical(String collation) {
        Matcher locale = LOCALE.matcher(collation);
        if (!locale.find()) {
            return collation;
        }
        String tag = locale.group(2).isEmpty() ? "und" : locale.group(2).replace('_', '-');
        if (locale.group(3) != null) {
            Set<String> keywords = new TreeSet<>();
            for (String keyword : locale.group(3).toLowerCase(Locale.ROOT).split(";", -1)) {
                int equals = keyword.indexOf('=');
                keywords.add(
                        word(keyword.substring(0, Math.max(0, equals))) + "-" + word(keyword.substring(equals + 1)));
            }
            tag += "-u-" + String.join("-", keywords);
        }
        // Java's form of a tag has the keywords in order. ICU leaves out the value true.
        Locale parsed = Locale.forLanguageTag(tag);
        return locale.group(1) + parsed.toLanguageTag().replace("-true", "") + collation.substring(locale.end());
    }

    private static String word(String keyword) {
        return TAG_WORDS.getOrDefault(keyword, keyword);
    }
}
