package etlbench.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import etlbench.failure.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LibconfigTest {
    private static final String SAMPLE = """
            # one
            a = 0x1F; b: -12L, c = +1.5e3 /* two
            lines */ d = TRUE  // three
            group: { text = "x\\"y\\\\" /* between */
                            "\\n\\xc3\\xa9 \\d # //"; list: ( "p", [1, 2], { e = (); }, ); };
            """;

    @Test
    void readsEveryKindOfValue() {
        Setting file = Libconfig.parse("f", SAMPLE);
        assertThat(Stream.of("a", "b", "c", "d").map(name -> file.require(name).scalar()))
                .containsExactly("31", "-12", "1.5e3", "TRUE");
        assertThat(file.require("group").require("text").scalar()).isEqualTo("x\"y\\\né \\d # //");
        assertThat(file.require("group").require("list").items().get(1).items().get(1))
                .hasToString("f line 5: group.list[2][2]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a = 1;~b = secret;      | line 2: syntax error. Expected a value
            a = 1;~~b = "secret;~   | line 3: syntax error. Expected an end to this string
            a = 1;~/* secret        | line 2: syntax error. Expected an end to this comment
            a: {~b = 1;~            | line 3: syntax error. Expected the name of a setting, or } to close what line 1 opened
            a = (1~2);              | line 2: syntax error. Expected a comma
            a = 1;~secret~~b = 2;   | line 2: syntax error. Expected = or :
            a = 1;~a = 2;           | line 2: a is set twice
            a = 1;~};               | line 2: syntax error. Expected the name of a setting
            """)
    void aMistakeNamesItsLineAndQuotesNothing(String text, String message) {
        assertThatThrownBy(() -> Libconfig.parse("f", text.replace("~", "\r\n")))
                .hasMessageStartingWith("f " + message)
                .hasMessageNotContaining("secret");
    }

    @Test
    void includesFilesButNotForEver(@TempDir Path folder) throws IOException {
        Path inner = Files.writeString(folder.resolve("inner"), "\uFEFFb = 2;");
        assertThat(Libconfig.parse("f", "a: {\n@include \"" + inner + "\"\n}")
                        .require("a")
                        .require("b")
                        .count())
                .isEqualTo(2);
        Files.writeString(inner, "@include \"" + inner + "\"");
        assertThatThrownBy(() -> Libconfig.read(inner)).hasMessageContaining("32 levels");
    }

    @Test
    void greatDepthIsRefusedAndGreatLengthIsRead() {
        assertThatThrownBy(() -> Libconfig.parse("f", "a = " + "(".repeat(100_000)))
                .hasMessageContaining("32 levels");
        String text = "# c\n".repeat(100_000) + "a = \"" + "x\\n".repeat(100_000) + "\\x41".repeat(100_000) + "\"";
        assertThat(Libconfig.parse("f", text).require("a").scalar()).hasSize(300_000);
    }

    @Property(tries = 20_000, seed = "8")
    void damagedTextIsReadOrRefusedWithALine(@ForAll long seed) {
        Random random = new Random(seed);
        String symbols = "\"\\{}()[];,=:#/*\n\r x0L.e-+\0é";
        StringBuilder text = new StringBuilder(SAMPLE);
        for (int edits = 1 + random.nextInt(6); edits > 0 && !text.isEmpty(); edits--) {
            int at = random.nextInt(text.length());
            switch (random.nextInt(3)) {
                case 0 -> text.insert(at, symbols.charAt(random.nextInt(symbols.length())));
                case 1 -> text.delete(at, at + 1 + random.nextInt(8));
                default ->
                    text.insert(random.nextInt(text.length()), text.substring(at, Math.min(text.length(), at + 12)));
            }
        }
        try {
            Libconfig.parse("f", text.toString());
        } catch (Failure refusal) {
            assertThat(refusal).hasMessageMatching("f line \\d+: .*");
        }
    }

    @Property(tries = 500, seed = "8")
    void anyTextSurvivesQuoting(@ForAll String text) {
        String quoted = '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
        assertThat(Libconfig.parse("f", "a = " + quoted).require("a").scalar()).isEqualTo(text);
    }
}
