package etlbench.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import etlbench.failure.Failure;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class DumpScriptTest {
    private static final String LISTING =
            "1; 1259 100 TABLE s t me\n2; 0 0 COMMENT s TABLE t me\n3; 1259 101 INDEX s i me\n";

    private static String header(int id, int catalog, int oid, String kind) {
        return "--\n-- TOC entry %d (class %d OID %d)\n-- Name: x; Type: %s; Schema: s; Owner: me\n--\n"
                .formatted(id, catalog, oid, kind);
    }

    private static List<Definition> parse(String comment) {
        return DumpScript.parse(
                "SET default_tablespace = fast;\n\n" + header(1, 1259, 100, "TABLE") + "\nCREATE TABLE s.t ();\n\n"
                        + header(2, 0, 0, "COMMENT") + "\nCOMMENT ON TABLE s.t IS '" + comment
                        + "';\n\nSET default_tablespace = '';\n\n"
                        + header(3, 1259, 101, "INDEX")
                        + "\nCREATE INDEX i;\n\n-- Completed on today\n\\unrestrict key\n",
                LISTING);
    }

    @Provide
    Arbitrary<String> lookalikes() {
        return Arbitraries.of(
                        "\n",
                        "--",
                        "; ",
                        "-- Completed on ",
                        "SET default_tablespace = x;",
                        header(9, 0, 0, "ACL"),
                        header(1, 0, 0, "ACL"),
                        "\r",
                        "\u2028")
                .list()
                .ofMaxSize(12)
                .map(parts -> String.join("", parts));
    }

    @Property(seed = "1")
    void noTextInAnEntryMovesItsBounds(@ForAll("lookalikes") String comment) {
        List<Definition> definitions = parse(comment);
        assertThat(definitions).hasSize(3);
        assertThat(definitions.get(1).sql()).isEqualTo("COMMENT ON TABLE s.t IS '" + comment + "';\n");
        assertThat(definitions.get(2).sql())
                .contains("SET LOCAL default_tablespace = '';")
                .endsWith("CREATE INDEX i;\n");
    }

    @Test
    void aForgedHeaderOfARealEntryIsRefused() {
        assertThatThrownBy(() -> parse("\n" + header(3, 1259, 101, "INDEX"))).isInstanceOf(Failure.class);
    }
}
