package etlbench.verify;

import etlbench.failure.Failure;
import etlbench.postgres.Names;
import etlbench.postgres.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;

/**
 * Which part of a database a copy or a comparison is about, as the user typed it. With no table and no schema, all of it.
 *
 * @param where SQL for the rows that count, in every table
 * @param into the target's name for the one selected table
 */
public record Selection(
        List<String> tables,
        List<String> schemas,
        List<String> excluded,
        List<String> excludedData,
        Optional<String> where,
        Optional<String> into) {
    public static final Selection EVERYTHING = ofTables(List.of());

    public Selection {
        if (into.isPresent() && (tables.size() != 1 || !schemas.isEmpty())) {
            throw Failure.refused("--into renames one table, so it needs exactly one --table and no --schema.");
        }
    }

    public static Selection ofTables(List<String> tables) {
        return new Selection(tables, List.of(), List.of(), List.of(), Optional.empty(), Optional.empty());
    }

    public boolean isWholeDatabase() {
        return tables.isEmpty() && schemas.isEmpty();
    }

    /** Whether it takes in objects of every kind, and not only tables. */
    public boolean hasSchemas() {
        return tables.isEmpty() || !schemas.isEmpty();
    }

    /** Whether {@code --exclude} names the table. */
    public boolean excludes(TableName table) {
        return excluded.stream().anyMatch(pattern -> matches(pattern, table));
    }

    public boolean excludesData(TableName table) {
        return excludedData.stream().anyMatch(pattern -> matches(pattern, table));
    }

    /** Whether a pattern with {@code *} and {@code ?} matches the table's name, with or without its schema. */
    static boolean matches(String pattern, TableName table) {
        List<String> readings = new ArrayList<>(List.of(pattern));
        Names.parse(pattern)
                .ifPresent(name ->
                        readings.add(name.schema().isEmpty() ? name.name() : name.schema() + "." + name.name()));
        for (String reading : readings) {
            StringBuilder glob = new StringBuilder("(?s)");
            reading.replaceAll("\\*+", "*")
                    .codePoints()
                    .forEach(character -> glob.append(
                            character == '*'
                                    ? ".*"
                                    : character == '?' ? "." : Pattern.quote(Character.toString(character))));
            if (table.name().matches(glob.toString())
                    || (reading.contains(".") && (table.schema() + "." + table.name()).matches(glob.toString()))) {
                return true;
            }
        }
        return false;
    }

    /** The flags that select the same, in one fixed order. */
    @Override
    public String toString() {
        StringJoiner flags = new StringJoiner(" ").setEmptyValue("the whole database");
        BiConsumer<String, List<String>> add = (flag, values) -> new TreeSet<>(values)
                .forEach(value -> flags.add(
                        flag + " " + (value.matches("[\\w.]+") ? value : "'" + value.replace("'", "'\\''") + "'")));
        add.accept("--table", tables);
        add.accept("--schema", schemas);
        add.accept("--exclude", excluded);
        add.accept("--exclude-data", excludedData);
        add.accept("--where", where.stream().toList());
        add.accept("--into", into.stream().toList());
        return flags.toString();
    }
}
