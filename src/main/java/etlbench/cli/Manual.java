package etlbench.cli;

import etlbench.files.Folders;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Writes the manual page and the shell completion from the commands themselves. The build runs this. */
public final class Manual {
    private static final String ENDING = """
            .SH EXIT STATUS
            .TP
            .B 0
            Done, and right.
            .TP
            .B 1
            Something failed or differs.
            .TP
            .B 2
            Refused before anything was changed.
            .SH ENVIRONMENT
            .TP
            .B SOURCEDB, TARGETDB
            The servers' URLs. A file .env in the current folder may set them.
            .TP
            .B JAVA_HOME
            The JDK, if it is not the one on the PATH.
            .TP
            .B XDG_CACHE_HOME
            Its folder bench holds builds, class archives and local servers. Default: \\(ti/.cache.
            .SH SEE ALSO
            README.md and the folder docs, where bench is unpacked.
            """;

    private final StringBuilder page = new StringBuilder();

    private Manual() {}

    /** @param arguments the folder {@code share} to fill */
    public static void main(String[] arguments) {
        CommandLine bench = Main.withEveryCommand();
        Path share = Path.of(arguments[0]);
        Folders.replace(share.resolve("man/man1/bench.1"), new Manual().page(bench.getCommandSpec()));
        Folders.replace(share.resolve("bash-completion/completions/bench"), AutoComplete.bash("bench", bench));
    }

    private String page(CommandSpec bench) {
        page.append(".TH BENCH 1\n.nh\n.ad l\n.SH NAME\nbench \\- benchmark, copy and load PostgreSQL tables\n");
        page.append(".SH SYNOPSIS\n.B bench\n.I COMMAND\n.RI [ OPTIONS ]\n.SH DESCRIPTION\n");
        describe(bench);
        page.append(".SH COMMANDS\n");
        subcommands(bench);
        return page + ENDING;
    }

    private void subcommands(CommandSpec parent) {
        for (CommandLine command : parent.subcommands().values()) {
            page.append(".SS ");
            lines(command.getCommandSpec().qualifiedName());
            describe(command.getCommandSpec());
            subcommands(command.getCommandSpec());
        }
    }

    private void describe(CommandSpec command) {
        lines(command.usageMessage().description());
        for (ArgSpec argument : command.args()) {
            boolean common = command.parent() != null
                    && argument instanceof OptionSpec option
                    && command.root().findOption(option.longestName()) != null;
            if (!argument.hidden() && !common) {
                page.append(".TP\n.B ");
                lines(heading(argument));
                lines(argument.description());
            }
        }
        page.append(".PP\nExample:\n.nf\n");
        lines(command.usageMessage().footer());
        page.append(".fi\n");
    }

    private static String heading(ArgSpec argument) {
        if (argument instanceof OptionSpec option) {
            return String.join(", ", option.names())
                    + (option.arity().max() > 0 ? " " + option.paramLabel() : "")
                    + (option.splitRegex().isEmpty() ? "" : option.splitRegex() + "...");
        }
        return argument.paramLabel() + (argument.isMultiValue() ? "..." : "");
    }

    /** As plain text, which can be pasted into a shell. picocli's texts are format strings. */
    private void lines(String... texts) {
        List<String> lines =
                Arrays.stream(texts).flatMap(text -> text.formatted().lines()).toList();
        for (String line : lines) {
            page.append("\\&")
                    .append(line.replace("\\", "\\e")
                            .replace("-", "\\-")
                            .replace("'", "\\(aq")
                            .replace("\"", "\\(dq"))
                    .append('\n');
        }
    }
}
