package etlbench.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import ch.qos.logback.core.spi.ContextAwareBase;
import org.slf4j.Logger;

/** Sets Logback up with no XML to parse. Logs are for {@code --verbose}, and share the terminal with the progress line. */
public final class Logging extends ContextAwareBase implements Configurator {
    @Override
    public ExecutionStatus configure(LoggerContext context) {
        AppenderBase<ILoggingEvent> terminal = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                Terminal.STDERR.note(event.getInstant() + " " + event.getLevel() + " " + event.getLoggerName() + ": "
                        + event.getFormattedMessage());
            }
        };
        terminal.setContext(context);
        terminal.start();
        context.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(terminal);
        context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Main.verbose ? Level.INFO : Level.OFF);
        context.getLogger("etlbench").setLevel(Main.verbose ? Level.DEBUG : Level.WARN);
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }
}
