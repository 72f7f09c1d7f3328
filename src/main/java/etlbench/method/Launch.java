package etlbench.method;

import java.nio.file.Path;
import java.util.Optional;

/**
 * A method's command, with its job in the environment.
 *
 * @param containerIdFile where Docker writes the ID of the container, if the command only starts one
 */
public record Launch(ProcessBuilder command, Optional<Path> containerIdFile) {
    static Launch of(ProcessBuilder command, Job job) {
        command.environment().putAll(job.toVariables());
        return new Launch(command, Optional.empty());
    }
}
