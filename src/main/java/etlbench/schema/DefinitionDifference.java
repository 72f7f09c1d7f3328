package etlbench.schema;

import etlbench.schema.Definitions.Entry;
import etlbench.schema.Definitions.Part;
import etlbench.schema.Identities.Identity;
import java.util.Optional;

/** An object, or a part of one, that the two sides do not have alike. At least one side has it. */
public record DefinitionDifference(Optional<Entry> source, Optional<Entry> target) {
    private static final int SHOWN = 160;
    private static final int SHOWN_BEFORE_CHANGE = 40;

    /** The source's, if the source has the entry; otherwise the target's. */
    public Identity object() {
        return either().object();
    }

    public Part part() {
        return either().part();
    }

    public String name() {
        return either().name();
    }

    /** Such as {@code the default of the column id}. */
    public String describePart() {
        return part().describe(name());
    }

    private Entry either() {
        return source.or(() -> target).orElseThrow();
    }

    /** One line that says what each side has. Of long texts it shows the place where they first differ. */
    @Override
    public String toString() {
        return (object().name() + ": " + describe()).replaceAll("[\\p{Cc}\\u2028\\u2029]", " ");
    }

    private String describe() {
        if (part() == Part.OBJECT) {
            if (source.isEmpty() || target.isEmpty()) {
                return source.isEmpty()
                        ? "only the target has this " + object().type()
                        : "the " + object().type() + " is missing from the target";
            }
            String type = target.get().object().type();
            if (!type.equals(object().type())) {
                return "the source has this " + object().type() + ", and the target a " + type + " of that name";
            }
        }
        String subject = part() == Part.OBJECT ? "the " + object().type() : describePart();
        if (object().type().equals("user mapping")) {
            return subject + " of this user mapping differ; they are not shown, since they may hold a password";
        }
        String ours = source.map(Entry::text).orElse("none");
        String theirs = target.map(Entry::text).orElse("none");
        // Where only the spacing differs, it has to stay visible.
        boolean spacing = oneLine(ours).equals(oneLine(theirs));
        ours = spacing ? escaped(ours) : oneLine(ours);
        theirs = spacing ? escaped(theirs) : oneLine(theirs);
        int start = Math.max(ours.length(), theirs.length()) <= SHOWN ? 0 : startOfExcerpt(ours, theirs);
        return subject + ": the source has " + excerpt(ours, start) + ", and the target has " + excerpt(theirs, start);
    }

    private static String oneLine(String text) {
        return text.strip().replaceAll("\\s+", " ").replaceFirst(";$", "");
    }

    private static String escaped(String text) {
        return '"' + text.replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t") + '"';
    }

    private static int startOfExcerpt(String ours, String theirs) {
        int same = 0;
        while (same < Math.min(ours.length(), theirs.length()) && ours.charAt(same) == theirs.charAt(same)) {
            same++;
        }
        int start = Math.max(0, same - SHOWN_BEFORE_CHANGE);
        int word = ours.lastIndexOf(' ', start) + 1;
        return start - word < SHOWN_BEFORE_CHANGE ? Math.min(word, same) : start;
    }

    private static String excerpt(String text, int start) {
        int end = Math.min(text.length(), start + SHOWN);
        return (start > 0 ? "..." : "") + text.substring(start, end) + (end < text.length() ? "..." : "");
    }
}
