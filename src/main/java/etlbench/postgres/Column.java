package etlbench.postgres;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * A column as the catalog has it.
 *
 * @param type the declared type as SQL, such as {@code numeric(8,2)}
 * @param baseType the same with domains resolved and no modifier, such as {@code numeric}
 * @param filled whether the server supplies a value when a row leaves the column out
 * @param portable whether the binary form of its values means the same in another database
 */
public record Column(
        String name, String type, String baseType, boolean generated, boolean notNull, boolean filled, boolean portable)
        implements Serializable {

    /** Whether it has a type such as regclass, whose values stand for objects of the database. */
    public boolean namesObjects() {
        return baseType.startsWith("reg");
    }

    public static List<String> names(List<Column> columns) {
        List<String> names = new ArrayList<>();
        for (Column column : columns) {
            names.add(column.name());
        }
        return names;
    }
}
