package etlbench.copy;

import static etlbench.postgres.Sql.identifier;

import etlbench.postgres.Table;
import etlbench.sink.Destination;
import etlbench.verify.HashedRows;

/**
 * The way from a source table to its target.
 *
 * @param condition SQL for the rows that go, or {@link HashedRows#ALL}
 */
record Route(Table source, Destination destination, String condition) {
    boolean isFiltered() {
        return !condition.equals(HashedRows.ALL);
    }

    /** What follows FROM to read one heap's rows. The alias lets a condition name the table in any partition. */
    String from(Table.Heap heap) {
        return "ONLY " + heap.name().sql() + " AS " + identifier(source.name().name()) + " WHERE (" + condition + "\n)";
    }
}
