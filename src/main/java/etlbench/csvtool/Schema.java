package etlbench.csvtool;

import etlbench.format.Headings;
import etlbench.settings.Setting;
import etlbench.settings.YamlSettings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * The columns to write, in order, and their types.
 *
 * @param columns empty for all of a file's columns, as strings
 * @param table for DynamoDB, or empty
 * @param key for DynamoDB, or empty
 */
public record Schema(List<Column> columns, String table, String key) {
    public static final Schema NONE = new Schema(List.of(), "", "");

    /** A type, with the PostgreSQL type whose rules its values are read by. */
    enum Type {
        STRING("text"),
        NUMBER("bigint"),
        FLOAT("double precision"),
        BOOL("boolean");

        final String readAs;

        Type(String readAs) {
            this.readAs = readAs;
        }
    }

    record Column(String name, Type type) {}

    public static Schema read(Path file) {
        Setting schema = YamlSettings.read(file);
        Setting list = schema.require("columns");
        List<Column> columns = new ArrayList<>();
        for (Setting item : list.items()) {
            if (item.members().isEmpty()) {
                throw item.mistake("must be a name and a type, such as: - price: number");
            }
            item.members().forEach((name, type) -> columns.add(new Column(name, type(type))));
        }
        if (columns.isEmpty()) {
            throw list.mistake("is empty");
        }
        return new Schema(
                columns,
                schema.find("table_name").map(Setting::scalar).orElse(""),
                schema.find("key").map(Setting::scalar).orElse(""));
    }

    private static Type type(Setting type) {
        try {
            return Type.valueOf(type.scalar().toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException e) {
            throw type.mistake("must be string, number, float or bool");
        }
    }

    List<String> names() {
        return columns.stream().map(Column::name).toList();
    }

    /** Whether a cell of a header would name one of the columns. */
    public boolean knows(String heading) {
        return !columns.isEmpty() && Headings.find(names(), heading) >= 0;
    }
}
