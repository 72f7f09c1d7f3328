package etlbench.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EnvFileTest {
    @Test
    void aFileAsPeopleTypeItIsRead() {
        String text =
                "\uFEFF# settings\r\n\r\nexport A=1\r\n b = two words  # why\nC=pa#ss=\nD='it # stays' # goes\nE=\"a\\\"b\"\nF=\nsome other syntax";
        assertThat(EnvFile.parse(text, ".env"))
                .isEqualTo(Map.of("A", "1", "B", "two words", "C", "pa#ss=", "D", "it # stays", "E", "a\"b", "F", ""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ORIGIN_PASS: hunter2", "ORIGIN_PASS='hunter2", "set TARGETDB=hunter2"})
    void aBrokenSettingOfOursNamesItsLineAndNotItsValue(String line) {
        assertThatThrownBy(() -> EnvFile.parse("A=1\n" + line, ".env"))
                .hasMessageStartingWith(".env, line 2")
                .hasMessageNotContaining("hunter2");
    }

    @Property(seed = "1")
    void aQuotedValueComesBackWhole(@ForAll @Chars({'"', '\\', '\'', '#', ' ', '=', '$', 'é'}) String value) {
        assertThat(EnvFile.parse("A=\"" + value.replace("\\", "\\\\").replace("\"", "\\\"") + "\"", ".env"))
                .containsEntry("A", value);
    }

    @Property(seed = "2", tries = 3000)
    void otherProgramsLinesNeverHideOurs(
            @ForAll @Chars({'"', '\\', '\'', '#', ' ', '=', 'A', '\n', '\r'}) String noise) {
        assertThat(EnvFile.parse(noise + "\nORIGIN_DB=shop\n" + noise, ".env")).containsEntry("ORIGIN_DB", "shop");
    }
}
