package etlbench.schema;

import static java.util.stream.Collectors.toSet;

import etlbench.failure.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Cuts the script of {@code pg_restore --verbose} into its entries, at the comments that head them. */
final class DumpScript {
    private static final Pattern LISTED =
            Pattern.compile("(?md)^(\\d+); (\\d+) (\\d+) (?!ENCODING |STDSTRINGS |SEARCHPATH |DATABASE )");
    private static final Pattern HEADER = Pattern.compile("""
            (?md)^--
            -- TOC entry (\\d+) \\(class (\\d+) OID (\\d+)\\)
            (?:-- Dependencies: ([\\d ]+)
            )?-- Name: (.*); Type: ([A-Z ]+); Schema: (.*?); Owner: (.*?)(?:; Tablespace: .*)?
            (?:-- Data Pos: \\d+
            )?--
            """);

    // These stand between two entries, and hold until they are set again.
    private static final Pattern TRAILING_SETTING = Pattern.compile(
            "(?d)\\nSET (default_tablespace|default_table_access_method) = (''|\\w+|\"(?:[^\"]|\"\")+\");\\s*\\z");

    // Before version 14, pg_dump attaches a partition in the entry that creates it.
    private static final Pattern ATTACHMENT = Pattern.compile(
            "(?md)^ALTER TABLE ONLY (?:[^ \"]|\"[^\"]*+\")++ ATTACH PARTITION (?:[^;'\"]++|'[^']*+'|\"[^\"]*+\")++;\n");

    private DumpScript() {}

    /** {@code listing} is the output of {@code pg_restore --list}, which tells true headers from text that looks like one. */
    static List<Definition> parse(String script, String listing) {
        Set<String> listed =
                LISTED.matcher(listing).results().map(DumpScript::key).collect(toSet());
        List<MatchResult> headers = HEADER.matcher(script)
                .results()
                .filter(header -> listed.contains(key(header)))
                .toList();
        if (headers.stream().map(DumpScript::key).distinct().count() != headers.size()) {
            throw Failure.refused(
                    "A comment or function in the source quotes an entry of its own dump, so the dump cannot be read safely.");
        }
        int footer = Math.max(script.lastIndexOf("\n-- Completed on "), 0);
        Map<String, String> settings =
                new TreeMap<>(Map.of("default_tablespace", "''", "default_table_access_method", "heap"));
        List<Definition> definitions = new ArrayList<>();
        for (int index = 0; index < headers.size(); index++) {
            MatchResult header = headers.get(index);
            if (index == 0) {
                takeSettings(script.substring(0, header.start()), settings);
            }
            StringBuilder sql = new StringBuilder();
            if (List.of("TABLE", "MATERIALIZED VIEW", "INDEX", "CONSTRAINT").contains(header.group(6))) {
                settings.forEach((name, value) -> sql.append("SET LOCAL " + name + " = " + value + ";\n"));
            }
            int end = index + 1 < headers.size() ? headers.get(index + 1).start() : footer;
            sql.append(takeSettings(script.substring(header.end(), end), settings)
                            .strip())
                    .append('\n');
            List<Integer> needs = header.group(4) == null
                    ? List.of()
                    : Stream.of(header.group(4).split(" "))
                            .map(Integer::valueOf)
                            .distinct()
                            .toList();
            definitions.addAll(withAttachmentApart(new Definition(
                    Integer.parseInt(header.group(1)),
                    Long.parseLong(header.group(2)),
                    Long.parseLong(header.group(3)),
                    header.group(6),
                    header.group(7),
                    header.group(5),
                    header.group(8),
                    needs,
                    sql.toString())));
        }
        return definitions;
    }

    /** As later versions write it, since a partition may have to wait for its indexes or rows before it is attached. */
    private static List<Definition> withAttachmentApart(Definition entry) {
        Matcher attachment = ATTACHMENT.matcher(entry.sql());
        if (!entry.isKind("TABLE", "FOREIGN TABLE") || !attachment.find()) {
            return List.of(entry);
        }
        String attaching = attachment.group();
        return List.of(
                new Definition(
                        entry.id(),
                        entry.catalog(),
                        entry.oid(),
                        entry.kind(),
                        entry.schema(),
                        entry.name(),
                        entry.owner(),
                        entry.needs(),
                        attachment.replaceFirst("")),
                new Definition(
                        -entry.id(),
                        0,
                        0,
                        "TABLE ATTACH",
                        entry.schema(),
                        entry.name(),
                        entry.owner(),
                        List.of(entry.id()),
                        attaching));
    }

    private static String key(MatchResult entry) {
        return entry.group(1) + " " + entry.group(2) + " " + entry.group(3);
    }

    /** Moves the settings at the end of the text into the map, and returns the rest. */
    private static String takeSettings(String text, Map<String, String> settings) {
        Matcher setting = TRAILING_SETTING.matcher(text);
        if (!setting.find()) {
            return text;
        }
        String rest = takeSettings(text.substring(0, setting.start()), settings);
        settings.put(setting.group(1), setting.group(2));
        return rest;
    }
}
