package etlbench.copy;

import static java.util.stream.Collectors.joining;

import etlbench.testing.TestDatabase;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * One way of refreshing a target that is in use. The schema {@code shop} is refreshed whole. The schema {@code tenants}
 * has the same tables, of which tenant 7's rows are refreshed.
 */
record Refresh(String schema, List<String> flags) {
    static final List<Refresh> ALL = List.of(
            new Refresh("shop", List.of("--sync")),
            new Refresh("tenants", List.of("--sync")),
            new Refresh("shop", List.of("--overwrite")),
            new Refresh("shop", List.of("--mirror")),
            new Refresh("tenants", List.of("--overwrite")),
            new Refresh("shop", List.of("--mirror", "--sync")));

    private static final String AUDIT = """
            CREATE TABLE audit (id int);
            CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO public.audit VALUES (OLD.id); RETURN NULL; END';""";
    private static final String TABLES = """
            CREATE SCHEMA :s;
            CREATE TABLE :s.customer (id int PRIMARY KEY, tenant int, name text UNIQUE);
            CREATE TABLE :s.sale (id int PRIMARY KEY, tenant int, customer int, price numeric);
            CREATE TABLE :s.visit (customer int, tenant int, note text) PARTITION BY RANGE (customer);
            CREATE TABLE :s.visit_low PARTITION OF :s.visit FOR VALUES FROM (0) TO (1000); CREATE TABLE :s.visit_high PARTITION OF :s.visit DEFAULT;
            INSERT INTO :s.customer SELECT g, 7, 'c' || g FROM generate_series(1, 2000) g;
            INSERT INTO :s.sale SELECT g, 7, 1 + g % 2000, g / 100.0 FROM generate_series(1, 30000) g;
            INSERT INTO :s.visit SELECT 1 + g % 2000, 7, 'same' FROM generate_series(1, 4000) g;
            ALTER TABLE :s.sale ADD FOREIGN KEY (customer) REFERENCES :s.customer ON DELETE CASCADE;
            ALTER TABLE :s.visit ADD FOREIGN KEY (customer) REFERENCES :s.customer ON DELETE CASCADE;
            CREATE INDEX ON :s.sale (customer); CREATE INDEX dear ON :s.sale (price) WHERE price > 100;
            CREATE VIEW :s.takings AS SELECT sum(price) FROM :s.sale;
            CREATE TRIGGER audit AFTER DELETE ON :s.sale FOR EACH ROW EXECUTE FUNCTION audit();""";

    /** The same on both sides. */
    static final String DEFINITION = AUDIT + TABLES.replace(":s", "shop") + TABLES.replace(":s", "tenants");

    List<String> selection() {
        return schema.equals("shop") ? List.of("--schema=shop") : List.of("--schema=tenants", "--where=tenant = 7");
    }

    /** Every table changes, so that a mixture of old and new tables is neither. */
    void changeRows(TestDatabase source, Random random) {
        source.execute("""
                SET search_path = %s;
                DELETE FROM customer WHERE id = (SELECT min(id) FROM customer WHERE id >= %d);
                INSERT INTO customer SELECT max(id) + 1, 7, 'new %d' FROM customer;
                UPDATE sale SET price = price + 1, customer = (SELECT max(id) FROM customer) WHERE id %% 97 = %d;
                INSERT INTO visit SELECT min(id), 7, 'new' FROM customer UNION ALL SELECT max(id), 7, 'new' FROM customer""".formatted(schema, random.nextInt(1500), random.nextLong(), random.nextInt(97)));
    }

    /** Only a mirror brings these over. */
    void changeDefinitions(TestDatabase source, Random random) {
        if (flags.contains("--mirror")) {
            source.execute("""
                    CREATE OR REPLACE VIEW shop.takings AS SELECT sum(price) + %1$d AS sum FROM shop.sale;
                    DROP INDEX shop.dear; CREATE INDEX dear ON shop.sale (price) WHERE price > %1$d;
                    ALTER TABLE shop.customer ALTER name SET DEFAULT '%1$d', DROP IF EXISTS extra""".formatted(random.nextInt(1_000_000)));
            if (random.nextBoolean()) {
                source.execute("ALTER TABLE shop.customer ADD extra int DEFAULT 1");
            }
        }
    }

    /** A line for each entry of the schema's dump, without the other tenant's rows. */
    List<String> dump(TestDatabase database) {
        return Dumps.of(database, "--schema=" + schema).stream()
                .map(entry -> KillsIT.summary(
                        entry.lines().filter(line -> !line.matches("-\\d.*")).collect(joining("\n"))))
                .sorted()
                .toList();
    }

    @Override
    public String toString() {
        return Stream.concat(flags.stream(), selection().stream()).collect(joining(" "));
    }
}
