package etlbench.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class NamesTest {
    @Test
    void namesFoldUnlessQuoted() {
        assertThat(Names.parse("Shop.\"Order.Lines\"")).contains(new TableName("shop", "Order.Lines"));
        assertThat(Names.parse("ÄB")).contains(new TableName("", "Äb"));
        assertThat(Names.parse("a; DROP TABLE b")).isEmpty();
    }

    @Property(seed = "1")
    void aNameSurvivesBothOfItsSpellings(@ForAll String schema, @ForAll String table) {
        TableName name = new TableName("s" + schema, "t" + table);
        assertThat(Names.parse(name.sql())).contains(name);
        assertThat(Names.parse(name.toString())).contains(name);
        assertThat(name.sql()).doesNotContain("\n");
    }
}
