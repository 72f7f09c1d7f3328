package etlbench.schema;

import static java.util.Objects.requireNonNullElse;

import etlbench.failure.Failure;
import etlbench.files.TemporaryFolder;
import etlbench.postgres.Programs;
import etlbench.postgres.Relations;
import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.postgres.TableName;
import etlbench.postgres.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The definitions of a whole database as {@code pg_dump} writes them, and which of them belong to or need which. */
public final class Dump {
    /** What the definitions expect of the transaction that runs them. */
    public static final String SETTINGS = "SET LOCAL check_function_bodies = off; SET LOCAL search_path = '';\n";

    // pg_dump locks every table that it describes, and gives up at one that it may not read.
    private static final String UNREADABLE = """
            SELECT n.nspname, c.relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE c.relkind IN ('r', 'p') AND c.oid >= 16384 AND c.relpersistence <> 't'
              AND NOT (has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT'))""";

    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_]+");

    private final Map<Integer, Definition> byId = new LinkedHashMap<>();
    private final Map<Integer, Definition> parents = new HashMap<>();

    private Dump(List<Definition> definitions, Map<CatalogAddress, CatalogAddress> parts) {
        Map<CatalogAddress, Definition> byAddress = new HashMap<>();
        for (Definition definition : definitions) {
            byId.put(definition.id(), definition);
            byAddress.putIfAbsent(definition.address(), definition);
        }
        for (Definition definition : definitions) {
            Definition parent =
                    definition.catalog() == 0 ? subject(definition) : byAddress.get(parts.get(definition.address()));
            if (parent != null) {
                parents.put(definition.id(), parent);
            }
        }
    }

    /** An entry that is no object, such as a grant, names its subject first. The attachment of an index has that index's name. */
    private @Nullable Definition subject(Definition entry) {
        if (!entry.isKind("INDEX ATTACH")) {
            return entry.needs().isEmpty() ? null : byId.get(entry.needs().get(0));
        }
        return needs(entry).stream()
                .filter(need -> need.schema().equals(entry.schema()))
                .filter(need -> need.isKind("INDEX")
                        ? need.name().equals(entry.name())
                        : need.isKind("CONSTRAINT") && need.name().endsWith(" " + entry.name()))
                .findFirst()
                .orElse(null);
    }

    /** @param access whether to keep owners and grants */
    public static Dump of(Session source, boolean access, List<String> dumpArguments) {
        DumpPrograms programs;
        try {
            programs = DumpPrograms.forServer(source.version());
        } catch (Failure e) {
            throw Failure.refused("The tables' definitions cannot be read: " + e.getMessage() + ".", e);
        }
        try (TemporaryFolder folder = TemporaryFolder.create()) {
            String archive = folder.resolve("schema.dump").toString();
            List<String> arguments = new ArrayList<>(List.of(
                    "--schema-only",
                    "--no-subscriptions",
                    "--encoding=UTF8",
                    "--lock-wait-timeout=60s",
                    "--no-sync",
                    "--file=" + archive));
            arguments.add("--exclude-schema=" + Relations.LEDGER_PREFIX + "?".repeat(16) + "*");
            arguments.addAll(dumpArguments);
            source.each(
                    UNREADABLE,
                    row -> arguments.add("--exclude-table="
                            + DumpPrograms.pattern(new TableName(row.getString(1), row.getString(2)))));
            run(programs.dump(source.endpoint(), arguments));

            String pgRestore = programs.pgRestore().toString();
            Path script = folder.resolve("schema.sql");
            ProcessBuilder render = new ProcessBuilder(pgRestore, "--verbose", "--file=" + script, archive);
            if (!access) {
                render.command().addAll(1, List.of("--no-owner", "--no-privileges"));
            }
            StringBuilder listing = new StringBuilder();
            Threads.both(
                    () -> run(render), () -> listing.append(run(new ProcessBuilder(pgRestore, "--list", archive))));
            Map<CatalogAddress, CatalogAddress> parts = new HashMap<>();
            source.each(
                    Sql.script(Dump.class, "parts"),
                    row -> parts.put(
                            new CatalogAddress(row.getLong(1), row.getLong(2)),
                            new CatalogAddress(row.getLong(3), row.getLong(4))));
            return new Dump(
                    UserMappings.identified(DumpScript.parse(Files.readString(script), listing.toString()), source),
                    parts);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String run(ProcessBuilder program) {
        Programs.Output output = Programs.run(program);
        if (output.exitCode() != 0) {
            throw Failure.refused("The source's definitions cannot be read. " + output.text());
        }
        return output.text();
    }

    /** In an order in which they can run. */
    public Collection<Definition> definitions() {
        return byId.values();
    }

    /** The object of which this is a part, such as the table of an index's comment; otherwise itself. */
    public Definition whole(Definition definition) {
        Definition parent = parents.get(definition.id());
        return parent == null ? definition : whole(parent);
    }

    public List<Definition> needs(Definition definition) {
        return definition.needs().stream()
                .map(byId::get)
                .filter(Objects::nonNull)
                .toList();
    }

    /**
     * The wanted objects with their parts, and all that those need, in order. A foreign key brings nothing along.
     *
     * @param allowed entries that fail this are left out, with their own parts, and bring nothing along
     */
    public List<Definition> select(Predicate<Definition> wanted, Predicate<Definition> allowed) {
        return select(wanted, allowed, definition -> true);
    }

    /** @param lacking entries that fail this are left out too, but their parts may come */
    public List<Definition> select(
            Predicate<Definition> wanted, Predicate<Definition> allowed, Predicate<Definition> lacking) {
        Map<Integer, List<Definition>> parts = new HashMap<>();
        Map<String, List<Definition>> callable = new HashMap<>();
        for (Definition definition : definitions()) {
            if (lacking.test(definition) && !isWithin(definition, allowed.negate())) {
                parts.computeIfAbsent(whole(definition).id(), id -> new ArrayList<>())
                        .add(definition);
            }
            if (definition.isKind("FUNCTION", "PROCEDURE", "AGGREGATE", "TYPE", "DOMAIN")) {
                String name = definition.name().split("\\(")[0].toLowerCase(Locale.ROOT);
                callable.computeIfAbsent(name, key -> new ArrayList<>()).add(definition);
            }
        }
        Set<Integer> chosen = new HashSet<>();
        Deque<Definition> waiting =
                new ArrayDeque<>(definitions().stream().filter(wanted).toList());
        while (!waiting.isEmpty()) {
            for (Definition part :
                    requireNonNullElse(parts.remove(whole(waiting.pop()).id()), List.<Definition>of())) {
                chosen.add(part.id());
                if (!part.isKind("FK CONSTRAINT")) {
                    waiting.addAll(needs(part));
                }
                // The server does not record what a function's body calls, so go by the names in it.
                if (part.isKind("FUNCTION", "PROCEDURE")) {
                    WORD.matcher(part.sql().toLowerCase(Locale.ROOT))
                            .results()
                            .forEach(word -> waiting.addAll(callable.getOrDefault(word.group(), List.of())));
                }
            }
        }
        return definitions().stream()
                .filter(definition -> chosen.contains(definition.id()))
                .toList();
    }

    /** Whether the entry passes the test, or any entry of which it is a part does. */
    public boolean isWithin(Definition definition, Predicate<Definition> test) {
        Definition parent = parents.get(definition.id());
        return test.test(definition) || (parent != null && isWithin(parent, test));
    }
}
