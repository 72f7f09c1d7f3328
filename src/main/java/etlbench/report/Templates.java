package etlbench.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.samskivert.mustache.Escapers;
import com.samskivert.mustache.Mustache;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Fills the templates that lie beside this class. Every value is escaped, so a name or an error stays text. */
final class Templates {
    // An underscore within a word means nothing to Markdown, and most methods have one.
    private static final Pattern MARKDOWN_SYNTAX =
            Pattern.compile("[\\\\`*\\[\\]<>|~&$#]|(?<!\\p{Alnum})_|_(?!\\p{Alnum})");

    private Templates() {}

    /** For HTML and SVG. */
    static String markup(String template, Object model) {
        return fill(template, model, Escapers.HTML::escape);
    }

    static String markdown(String template, Object model) {
        return fill(template, model, text -> MARKDOWN_SYNTAX.matcher(text).replaceAll("\\\\$0"));
    }

    private static String fill(String template, Object model, UnaryOperator<String> escape) {
        return Mustache.compiler()
                .strictSections(true)
                .emptyStringIsFalse(true)
                .withEscaper(text -> escape.apply(TextTable.printable(text)))
                .withLoader(Templates::open)
                .compile("{{>" + template + "}}")
                .execute(model);
    }

    private static Reader open(String name) {
        return new BufferedReader(
                new InputStreamReader(requireNonNull(Templates.class.getResourceAsStream(name), name), UTF_8));
    }
}
