package etlbench.schema;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The grants that users have changed on the server's own objects and on those of extensions. A dump has these too. */
public record BuiltInGrants(List<Change> changes) {
    /** @param object as GRANT names it */
    public record Change(String object, boolean granted, String privilege, String grantee, boolean grantable) {
        Change reversed() {
            return new Change(object, !granted, privilege, grantee, grantable);
        }

        String sql(String on) {
            return granted
                    ? "GRANT " + privilege + on + " TO " + grantee + (grantable ? " WITH GRANT OPTION" : "")
                    : "REVOKE " + privilege + on + " FROM " + grantee;
        }
    }

    public static BuiltInGrants read(Session session) {
        return new BuiltInGrants(session.soon(
                        DefinitionQueries.SETTINGS,
                        Sql.script(BuiltInGrants.class, "built-in-grants"),
                        row -> new Change(
                                row.getString(1),
                                row.getBoolean(2),
                                row.getString(3),
                                row.getString(4),
                                row.getBoolean(5)))
                .get());
    }

    /** A line for each object whose grants on the target are not these. */
    public List<String> differences(BuiltInGrants target) {
        Map<String, List<Change>> ours = changes.stream().collect(groupingBy(Change::object));
        Map<String, List<Change>> theirs = target.changes.stream().collect(groupingBy(Change::object));
        return new TreeSet<>(corrections(target).map(Change::object).toList())
                .stream()
                        .map(object -> object + ": the grants: the source has "
                                + describe(ours.getOrDefault(object, List.of())) + ", and the target has "
                                + describe(theirs.getOrDefault(object, List.of())))
                        .toList();
    }

    /** The statements that give the target these grants. */
    public List<String> statements(BuiltInGrants target) {
        return corrections(target)
                .sorted(Comparator.comparing(Change::granted))
                .map(change -> change.sql(" ON " + change.object()))
                .toList();
    }

    private Stream<Change> corrections(BuiltInGrants target) {
        return Stream.concat(
                target.changes.stream()
                        .filter(change -> !changes.contains(change))
                        .map(Change::reversed),
                changes.stream().filter(change -> !target.changes.contains(change)));
    }

    private static String describe(List<Change> changes) {
        return "the original ones"
                + changes.stream().map(change -> "; " + change.sql("")).collect(joining());
    }
}
