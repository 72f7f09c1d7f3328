package etlbench.job.sql;

import etlbench.copy.CopyReader;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.sink.CopyFormat;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.postgresql.jdbc.PgResultSet;

/** A query that streams out of PostgreSQL through COPY. */
final class PostgresQuery implements Store.Query {
    private static final Set<String> TEXTS = Set.of("text", "character varying");
    // The names of users' types mean nothing in another database.
    private static final String TYPE_NAMES = "SELECT CASE WHEN type < 10000 THEN format_type(type, -1) ELSE '"
            + Field.UNKNOWN + "' END FROM unnest(%s) WITH ORDINALITY types(type, number) ORDER BY number";

    private final Session session;
    private final String sql;
    private final List<Field> fields = new ArrayList<>();

    PostgresQuery(Session session, String sql) {
        this.session = session;
        this.sql = sql;
        List<String> names = new ArrayList<>();
        List<Long> types = new ArrayList<>();
        try (Statement statement = session.driverConnection().createStatement()) {
            statement.setEscapeProcessing(false);
            PgResultSet none = statement
                    .executeQuery("SELECT * FROM (" + sql + "\n) query LIMIT 0")
                    .unwrap(PgResultSet.class);
            for (int column = 1; column <= none.getMetaData().getColumnCount(); column++) {
                names.add(none.getMetaData().getColumnLabel(column));
                types.add(Integer.toUnsignedLong(none.getColumnOID(column)));
            }
        } catch (SQLException e) {
            throw DatabaseFailure.of(session.endpoint(), e);
        }
        for (String type : session.texts(TYPE_NAMES.formatted(Sql.oids(types)))) {
            fields.add(new Field(names.get(fields.size()), type));
        }
    }

    @Override
    public List<Field> fields() {
        return fields;
    }

    @Override
    public RowBuffer read(Store.Wanted wanted, String order) {
        StringJoiner names = new StringJoiner(", ");
        StringJoiner values = new StringJoiner(", ");
        boolean binary = wanted.binary();
        for (int index = 0; index < fields.size(); index++) {
            String from = fields.get(index).type();
            String to = wanted.types().get(index);
            boolean cast = !from.equals(to) && needsCast(from, to);
            names.add("c" + index);
            values.add("c" + index + (cast ? "::" + to : ""));
            binary &= cast || (from.equals(to) && !from.equals(Field.UNKNOWN)) || TEXTS.containsAll(List.of(from, to));
        }
        CopyFormat format = binary ? CopyFormat.BINARY : CopyFormat.TEXT;
        CopyReader reader = CopyReader.ofQuery(
                session, "SELECT " + values + " FROM (" + sql + "\n) query(" + names + ")" + order, format);
        return new RowBuffer(format, buffer -> {
            reader.transfer(buffer, RowBuffer.FILL_BYTES);
            return !reader.isExhausted();
        });
    }

    /** INSERT rounds a fraction for an integer column, where COPY refuses it. An integer's cast keeps the rows binary. */
    private static boolean needsCast(String from, String to) {
        return Field.INTEGERS.contains(to)
                ? Field.INTEGERS.contains(from) || Field.FRACTIONS.contains(from)
                : Field.INTEGERS.contains(from) && Field.FRACTIONS.contains(to);
    }
}
