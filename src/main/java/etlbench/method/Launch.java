package etlbench.method;

import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A method's command, with its job in the environment.
 *
 * @param containerIdFile where Docker writes the ID of the container, if the command only starts one
 */
public record Launch(ProcessBuilder command, Optional<Path> containerIdFile) {
    private static final Pattern CONNECTION_VARIABLE = Pattern.compile(
            "PG(HOST|PORT|DATABASE|USER|PASSWORD|OPTIONS|CHANNELBINDING|SSLMODE|SSLROOTCERT|SSLCERT|SSLKEY)");

    static Launch of(ProcessBuilder command, Job job) {
        // When a job runs on the private pair, the user's own password and TLS settings are no part of it.
        command.environment()
                .entrySet()
                .removeIf(variable ->
                        CONNECTION_VARIABLE.matcher(variable.getKey()).matches()
                                && Stream.of(job.source(), job.target())
                                        .noneMatch(endpoint -> variable.getValue()
                                                .equals(endpoint.libpqVariables()
                                                        .get(variable.getKey()))));
        command.environment().putAll(job.toVariables());
        return new Launch(command, Optional.empty());
    }
}
