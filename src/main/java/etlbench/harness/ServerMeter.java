package etlbench.harness;

import etlbench.harness.process.ProcessStatus;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the servers spend on a trial: WAL on the target, and CPU where they run on this machine. */
final class ServerMeter {
    /** Running totals, or the difference between two. A figure that cannot be had is null. */
    record Reading(
            @Nullable Double sourceCpuSeconds,
            @Nullable Double targetCpuSeconds,
            @Nullable Long walBytes) {
        Reading since(Reading start) {
            return new Reading(
                    since(sourceCpuSeconds, start.sourceCpuSeconds),
                    since(targetCpuSeconds, start.targetCpuSeconds),
                    walBytes == null || start.walBytes == null ? null : walBytes - start.walBytes);
        }

        private static @Nullable Double since(@Nullable Double end, @Nullable Double start) {
            return end == null || start == null ? null : Math.max(0, Math.round((end - start) * 100) / 100.0);
        }
    }

    private final Server target;
    private final Optional<Long> sourcePostmaster;
    private final Optional<Long> targetPostmaster;

    ServerMeter(Server source, Server target) {
        this.target = target;
        Optional<Long> first = postmaster(source);
        Optional<Long> second = postmaster(target);
        // One cluster's time cannot be split between its two roles.
        this.sourcePostmaster = first.filter(pid -> !first.equals(second));
        this.targetPostmaster = second.filter(pid -> !first.equals(second));
    }

    Reading read() {
        return new Reading(
                sourcePostmaster.map(ServerMeter::cpuSeconds).orElse(null),
                targetPostmaster.map(ServerMeter::cpuSeconds).orElse(null),
                target.askIfAllowed(session -> session.number("SELECT (pg_current_wal_insert_lsn() - '0/0')::int8"))
                        .orElse(null));
    }

    /** A tunnel or a container also looks like loopback, so the process must show our own connection in its title. */
    private static Optional<Long> postmaster(Server server) {
        return server.ask(session -> session.first(
                        "SELECT pg_backend_pid(), inet_client_port()",
                        row -> ProcessStatus.read(row.getLong(1), "cmdline").contains("(" + row.getInt(2) + ")")
                                ? ProcessStatus.of(row.getLong(1))
                                : Optional.<ProcessStatus>empty())
                .flatMap(backend -> backend.map(ProcessStatus::parent)));
    }

    /** A backend that ends during the walk moves its time to the postmaster, so walk until none has. */
    private static double cpuSeconds(long postmaster) {
        while (true) {
            double reaped = reaped(postmaster);
            double living = ProcessStatus.pids().stream()
                    .flatMap(pid -> ProcessStatus.of(pid).stream())
                    .filter(process -> process.pid() == postmaster || process.parent() == postmaster)
                    .mapToDouble(ProcessStatus::cpuSeconds)
                    .sum();
            if (reaped == reaped(postmaster)) {
                return reaped + living;
            }
        }
    }

    private static double reaped(long postmaster) {
        return ProcessStatus.of(postmaster).map(ProcessStatus::reapedCpuSeconds).orElse(0.0);
    }
}
