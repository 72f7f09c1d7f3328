package etlbench.copy;

import static etlbench.postgres.Sql.literal;

import etlbench.postgres.Catalog;
import etlbench.postgres.DatabaseFailure;
import etlbench.postgres.Session;
import etlbench.postgres.Sql;
import etlbench.postgres.Table;
import etlbench.postgres.TableName;
import etlbench.sink.Claims;
import etlbench.sink.Ledger;
import etlbench.swap.Swap;
import etlbench.swap.SwapPlan;
import etlbench.verify.TablePair;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The copies that are filled beside the tables which they will replace. */
record TableCopies(Session target, Ledger ledger, SwapPlan swap) {
    // The claim that holds the fingerprint of the copies' definitions.
    private static final String DEFINITIONS = "the copies of tables";

    /** Whether a claim is about the copies, and not about one of the source's objects. */
    static boolean isClaimOf(Ledger ledger, String claim) {
        return claim.equals(DEFINITIONS) || claim.startsWith('"' + ledger.schema());
    }

    /** Makes them inside the session's transaction, unless an earlier attempt made the same ones. */
    void create() {
        String schema = ledger.schema();
        if (target.holds("SELECT EXISTS (SELECT FROM " + schema + ".claim WHERE (relation, definition) = ("
                + literal(DEFINITIONS) + ", " + literal(swap.fingerprint()) + "))")) {
            return;
        }
        drop(target, ledger);
        target.flush();
        try {
            swap.creating().forEach(target::defer);
            target.flush();
        } catch (DatabaseFailure e) {
            throw Swap.unfaithfulIfAboutDefinitions(e);
        }
        Map<String, String> claims = new HashMap<>(Map.of(DEFINITIONS, swap.fingerprint()));
        swap.copies().values().forEach(copy -> claims.put(copy.sql(), ""));
        new Claims(ledger).add(target, claims);
    }

    /** With all that the ledger says of them. It has no other pieces or steps, but for those that undo large objects. */
    static void drop(Session target, Ledger ledger) {
        ledger.dropCopies(target);
        target.defer("""
                DELETE FROM %1$s.piece WHERE strpos(relation, '"%1$s') > 0; DELETE FROM %1$s.step WHERE phase <> 'UNDO';
                DELETE FROM %1$s.claim WHERE relation = %2$s OR starts_with(relation, '"%1$s')""".formatted(ledger.schema(), literal(DEFINITIONS)));
    }

    /** The same pairs, with each copy in its table's place. */
    List<TablePair> pairs(List<TablePair> originals) {
        if (originals.isEmpty()) {
            return List.of();
        }
        List<TableName> names =
                originals.stream().map(pair -> ledger.copyOf(pair.targetName())).toList();
        List<Table> copies = Catalog.tables(
                target, target.list("SELECT unnest(" + Sql.relations(names) + ")::oid", row -> row.getLong(1)));
        return IntStream.range(0, copies.size())
                .mapToObj(index -> {
                    TablePair pair = originals.get(index);
                    Table copy = copies.get(index);
                    return new TablePair(pair.source(), copy.name(), Optional.of(copy), pair.alias(), pair.condition());
                })
                .toList();
    }
}
