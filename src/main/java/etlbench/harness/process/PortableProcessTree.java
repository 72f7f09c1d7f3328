package etlbench.harness.process;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import oshi.SystemInfo;
import oshi.software.os.OSProcess;
import oshi.software.os.OperatingSystem;

/** A tree on a system with no {@code /proc}. It has no high-water marks, so a spike between two looks is missed. */
final class PortableProcessTree implements ProcessTree {
    private final OperatingSystem system = new SystemInfo().getOperatingSystem();
    private final Set<ProcessHandle> members = new HashSet<>();
    private final Map<Long, Long> cpuMilliseconds = new HashMap<>();

    PortableProcessTree() {
        // The first look loads native code, which must not happen while a clock runs.
        system.getCurrentProcess();
    }

    @Override
    public void add(long pid) {
        ProcessHandle.of(pid).ifPresent(members::add);
    }

    @Override
    public long sampleMemory() {
        for (ProcessHandle member : List.copyOf(members)) {
            if (member.parent().filter(members::contains).isEmpty()) {
                member.descendants().forEach(members::add);
            }
        }
        long total = 0;
        for (ProcessHandle member : List.copyOf(members)) {
            OSProcess process = member.isAlive() ? system.getProcess((int) member.pid()) : null;
            if (process == null || process.getState() == OSProcess.State.ZOMBIE) {
                members.remove(member);
            } else {
                total += process.getResidentMemory();
                cpuMilliseconds.put(member.pid(), process.getUserTime() + process.getKernelTime());
            }
        }
        return total;
    }

    @Override
    public double cpuSeconds() {
        return cpuMilliseconds.values().stream().mapToLong(Long::longValue).sum() / 1000.0;
    }

    @Override
    public Collection<Long> members() {
        return members.stream().map(ProcessHandle::pid).toList();
    }
}
