package etlbench.cli;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

class HelpTest {
    private static final Pattern WORD = Pattern.compile("'([^']*)'|\\S+");

    static Stream<String> commands() {
        return withSubcommands(Main.withEveryCommand())
                .map(command -> command.getCommandSpec().qualifiedName());
    }

    static Stream<CommandLine> withSubcommands(CommandLine command) {
        return Stream.concat(
                Stream.of(command), command.getSubcommands().values().stream().flatMap(HelpTest::withSubcommands));
    }

    @ParameterizedTest
    @MethodSource("commands")
    void theHelpHasExamplesThatCanBePastedAndAreUnderstood(String name) {
        CommandLine command = withSubcommands(Main.withEveryCommand())
                .filter(candidate -> candidate.getCommandSpec().qualifiedName().equals(name))
                .findFirst()
                .orElseThrow();
        List<String> examples = command.getUsageMessage(CommandLine.Help.Ansi.OFF)
                .split("Example:\n")[1]
                .lines()
                .toList();

        assertThat(examples).isNotEmpty().allSatisfy(example -> {
            assertThat(example).startsWith("  " + name);
            String[] arguments = WORD.matcher(example)
                    .results()
                    .skip(1)
                    .map(word -> requireNonNullElse(word.group(1), word.group()))
                    .toArray(String[]::new);
            Main.withEveryCommand().setCaseInsensitiveEnumValuesAllowed(true).parseArgs(arguments);
        });
    }
}
