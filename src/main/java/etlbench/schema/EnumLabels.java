package etlbench.schema;

import static etlbench.postgres.Sql.literal;

import etlbench.postgres.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The labels of both sides' enums. A type goes by its qualified and quoted name. */
public final class EnumLabels {
    private static final String LABELS =
            "SELECT enumtypid::regtype::text, enumlabel FROM pg_enum ORDER BY enumtypid, enumsortorder";

    /** A label that the target lacks, and the statement that adds it. */
    public record Addition(String subject, String sql) {}

    private final Map<String, List<String>> wanted;
    private final Map<String, List<String>> present;

    public EnumLabels(Session source, Session target) {
        this.wanted = read(source);
        this.present = read(target);
    }

    private static Map<String, List<String>> read(Session session) {
        Map<String, List<String>> labels = new HashMap<>();
        session.each(
                LABELS,
                row -> labels.computeIfAbsent(row.getString(1), type -> new ArrayList<>())
                        .add(row.getString(2)));
        return labels;
    }

    /** Whether adding labels makes the target's enum the same as the source's. */
    public boolean onlyLacksLabels(String type) {
        List<String> own = present.get(type);
        return own != null
                && wanted.getOrDefault(type, List.of()).stream()
                        .filter(own::contains)
                        .toList()
                        .equals(own);
    }

    /** Last first, since each goes before the one that follows it. None if the target has no such enum. */
    public List<Addition> additions(String type) {
        List<String> labels = wanted.getOrDefault(type, List.of());
        List<Addition> additions = new ArrayList<>();
        for (int index = labels.size() - 1; index >= 0; index--) {
            String label = labels.get(index);
            if (!present.getOrDefault(type, labels).contains(label)) {
                additions.add(new Addition(
                        "the label '" + label + "' of " + type,
                        "ALTER TYPE " + type + " ADD VALUE " + literal(label)
                                + (index == labels.size() - 1 ? "" : " BEFORE " + literal(labels.get(index + 1)))));
            }
        }
        return additions;
    }
}
