package etlbench.copy;

import static java.util.stream.Collectors.toSet;

import etlbench.failure.Failure;
import etlbench.postgres.Batches;
import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.postgres.TableName;
import etlbench.schema.Roles;
import etlbench.sink.CopyFormat;
import etlbench.sink.CopyWriter;
import etlbench.sink.Destination;
import etlbench.sink.Ledger;
import etlbench.sink.Step;
import etlbench.sink.Steps;
import etlbench.verify.LargeObjects;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Makes the target's large objects equal to the source's, under the same OIDs.
 *
 * @param schema one of our own on the target, for a scratch table
 */
record LargeObjectCopy(Survey survey, String schema, CopyWriter.Meter meter) {
    private static final String SUBJECT = "large objects";
    private static final String UNLINKING =
            "SELECT pg_catalog.lo_unlink(oid) FROM pg_catalog.pg_largeobject_metadata WHERE oid = ANY (%s)";

    private static final String PROPERTIES = """
            SELECT concat(
                CASE WHEN %2$s THEN format('ALTER LARGE OBJECT %%s OWNER TO %%I;', oid, pg_get_userbyid(lomowner)) END,
                (SELECT string_agg(format('GRANT %%s ON LARGE OBJECT %%s TO %%s%%s;', privilege_type, m.oid,
                    CASE grantee WHEN 0 THEN 'PUBLIC' ELSE quote_ident(pg_get_userbyid(grantee)) END,
                    CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END), '') FROM aclexplode(lomacl) WHERE %2$s AND grantee <> lomowner),
                format('COMMENT ON LARGE OBJECT %%s IS ', oid) || quote_literal(obj_description(oid, 'pg_largeobject')) || ';')
            FROM pg_largeobject_metadata m WHERE oid = ANY (%1$s)""";

    private static final String ROLES = """
            SELECT DISTINCT pg_get_userbyid(role), role = lomowner
            FROM pg_largeobject_metadata, LATERAL (SELECT lomowner UNION SELECT grantee FROM aclexplode(lomacl) WHERE grantee <> 0) r(role)""";

    static void requireRoles(Session source, LargeObjects objects, Roles roles) {
        if (!objects.missing().isEmpty() || !objects.changed().isEmpty()) {
            source.each(ROLES, row -> {
                roles.require(List.of(row.getString(1)));
                if (row.getBoolean(2)) {
                    roles.requireAsOwner(row.getString(1));
                }
            });
        }
    }

    /** Those that earlier attempts created, which their undo steps list. */
    static Set<Long> madeSoFar(Session target, Ledger ledger) {
        return new Steps(ledger)
                .owed(target, Step.Phase.UNDO).stream()
                        .filter(owed -> owed.step().subject().equals(SUBJECT))
                        .flatMap(owed -> Pattern.compile("\\d+")
                                .matcher(owed.step().sql())
                                .results())
                        .map(oid -> Long.valueOf(oid.group()))
                        .collect(toSet());
    }

    /** Creates those that the target lacks, a batch in each transaction. Returns the work that is left. */
    LargeObjects add(LargeObjects objects, Ledger ledger) {
        Session target = survey.target();
        for (List<Long> batch : Batches.of(objects.missing(), LargeObjects.AT_ONCE)) {
            target.transaction(() -> {
                send(batch);
                new CreatedLargeObjects(ledger, target).record(batch);
                new Steps(ledger)
                        .add(target, List.of(new Step(Step.Phase.UNDO, SUBJECT, UNLINKING.formatted(Sql.oids(batch)))));
            });
        }
        prove(objects.missing());
        return new LargeObjects(List.of(), objects.changed(), objects.extra());
    }

    /** Deletes, replaces and creates them inside the target session's transaction. */
    void replace(LargeObjects objects) {
        for (List<Long> batch : Batches.of(objects.extra(), LargeObjects.AT_ONCE)) {
            survey.target().execute(UNLINKING.formatted(Sql.oids(batch)));
        }
        List<Long> sent = Stream.concat(objects.changed().stream(), objects.missing().stream())
                .toList();
        Batches.of(sent, LargeObjects.AT_ONCE).forEach(this::send);
        prove(sent);
    }

    private void prove(List<Long> sent) {
        if (survey.request().verify()
                && !LargeObjects.differing(survey.source(), survey.target(), sent)
                        .isEmpty()) {
            throw Failure.failed("Verification failed: the large objects differ from the source's.");
        }
    }

    private void send(List<Long> batch) {
        Session source = survey.source();
        Session target = survey.target();
        String oids = Sql.oids(batch);
        Destination chunks =
                new Destination(new TableName(schema, "chunk"), List.of("oid", "start", "bytes"), CopyFormat.BINARY);
        String table = chunks.table().sql();
        target.execute(UNLINKING.formatted(oids) + "; SELECT lo_create(oid) FROM unnest(" + oids + ") oid;"
                + "CREATE UNLOGGED TABLE " + table + " (oid oid, start bigint, bytes bytea); ALTER TABLE " + table
                + " ALTER bytes SET STORAGE EXTERNAL");
        CopyWriter.write(
                target,
                chunks,
                CopyReader.of(source, chunks, "unnest(" + oids + ") oid " + LargeObjects.CHUNKS)::transferAll,
                (rows, bytes) -> meter.sent(0, bytes));
        target.execute("SELECT count(lo_put(oid, start, bytes)) FROM " + table + "; DROP TABLE " + table + ";"
                + String.join(
                        "",
                        source.texts(PROPERTIES.formatted(oids, survey.request().keepAccess()))));
    }
}
