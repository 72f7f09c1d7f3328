package etlbench.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** The names of columns as people write them in files: in any case, and with spaces or punctuation. */
public final class Headings {
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}\\p{M}\\p{N}_]+");

    private Headings() {}

    /** {@code Unit Price (€)} as {@code unit_price}. */
    public static String plain(String heading) {
        // To load the normaliser's tables takes a tenth of a short run.
        String composed = heading.getBytes(UTF_8).length == heading.length()
                ? heading
                : Normalizer.normalize(heading, Normalizer.Form.NFC);
        return BETWEEN_WORDS
                .matcher(composed)
                .replaceAll(" ")
                .strip()
                .replace(' ', '_')
                .toLowerCase(Locale.ROOT);
    }

    /** The same for all the ways to write one name. */
    public static String key(String heading) {
        return plain(heading).replace("_", "");
    }

    /** The position of the name that is spelt exactly so or, failing that, of the only one that is like it; or -1. */
    public static int find(List<String> names, String heading) {
        int exact = names.indexOf(heading);
        if (exact >= 0) {
            return exact;
        }
        for (UnaryOperator<String> form : List.<UnaryOperator<String>>of(Headings::plain, Headings::key)) {
            List<String> forms = names.stream().map(form).toList();
            int found = forms.indexOf(form.apply(heading));
            if (found >= 0 && found == forms.lastIndexOf(form.apply(heading))) {
                return found;
            }
        }
        return -1;
    }
}
