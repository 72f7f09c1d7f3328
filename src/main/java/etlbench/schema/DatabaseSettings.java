package etlbench.schema;

import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import java.util.List;
import java.util.function.Function;

/** What belongs to a database itself, and so is in no dump of its contents: settings, grants, comment and owner. */
public final class DatabaseSettings {
    /**
     * @param roles those that it names
     * @param grant whether it gives or takes access
     */
    public record Statement(String subject, String sql, List<String> roles, boolean grant) {}

    private DatabaseSettings() {}

    /** The statements that would give the target what it lacks of the source's. */
    public static List<Statement> lacking(Session source, Session target) {
        String script = Sql.script(DatabaseSettings.class, "database-settings");
        Function<Session, List<Statement>> read = session -> session.list(
                script,
                row -> new Statement(
                        row.getString(1),
                        row.getString(2),
                        List.of((String[]) row.getArray(3).getArray()),
                        row.getBoolean(4)),
                target.endpoint().database());
        List<Statement> lacking = read.apply(source);
        lacking.removeAll(read.apply(target));
        return lacking;
    }
}
