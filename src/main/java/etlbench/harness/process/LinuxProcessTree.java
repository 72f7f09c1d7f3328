package etlbench.harness.process;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A tree read from {@code /proc}. A new process is a member if its parent is one, or if it inherited the tree's mark in
 * its environment, which is how one that left its parent is found.
 */
final class LinuxProcessTree implements ProcessTree {
    private static final class Member {
        long highWaterMark;
        double cpuSeconds;
        boolean seenBefore;
    }

    private final String mark;
    private final Map<Long, Member> members = new HashMap<>();
    private Set<Long> known;
    private final double reapedAtStart = reapedCpuSeconds();
    private double cpuSecondsOfTheDead;

    /** Made before the first member starts: whatever runs already is a stranger. */
    LinuxProcessTree(String mark) {
        this.mark = mark;
        this.known = new HashSet<>(ProcessStatus.pids());
    }

    @Override
    public void add(long pid) {
        members.putIfAbsent(pid, new Member());
    }

    @Override
    public long sampleMemory() {
        findNewMembers();
        long total = 0;
        for (Iterator<Map.Entry<Long, Member>> entries = members.entrySet().iterator(); entries.hasNext(); ) {
            Map.Entry<Long, Member> entry = entries.next();
            Member member = entry.getValue();
            Optional<ProcessStatus> status = ProcessStatus.of(entry.getKey());
            status.ifPresent(current -> member.cpuSeconds = current.cpuSeconds());
            if (status.isEmpty() || status.get().dead()) {
                cpuSecondsOfTheDead += member.cpuSeconds;
                entries.remove();
                continue;
            }
            // Between fork and exec a child shows all of its parent's memory as its own.
            if (member.seenBefore || !status.get().forkedOnly()) {
                total += memory(entry.getKey(), member);
            }
            member.seenBefore = true;
        }
        return total;
    }

    /** The kernel's high-water mark catches a spike between two looks, so it counts whenever it has risen. */
    private static long memory(long pid, Member member) {
        String status = ProcessStatus.read(pid, "status");
        long highWaterMark = bytes(status, "\nVmHWM:");
        boolean risen = highWaterMark > member.highWaterMark;
        member.highWaterMark = highWaterMark;
        return risen ? highWaterMark : bytes(status, "\nVmRSS:");
    }

    private static long bytes(String status, String field) {
        int start = status.indexOf(field);
        return start < 0
                ? 0
                : 1024
                        * Long.parseLong(status.substring(start + field.length(), status.indexOf("kB", start))
                                .strip());
    }

    private void findNewMembers() {
        List<Long> pids = ProcessStatus.pids();
        for (long pid : pids) {
            if (!known.contains(pid)) {
                boolean child = ProcessStatus.of(pid)
                        .filter(status -> members.containsKey(status.parent()))
                        .isPresent();
                if (child || ProcessStatus.read(pid, "environ").contains(mark)) {
                    add(pid);
                }
            }
        }
        known = new HashSet<>(pids);
    }

    /**
     * The kernel's own sum is exact, but leaves out whatever was not waited for. The sampled one has those, but misses
     * each process's last moments. Both can only fall short.
     */
    @Override
    public double cpuSeconds() {
        double sampled = cpuSecondsOfTheDead
                + members.values().stream()
                        .mapToDouble(member -> member.cpuSeconds)
                        .sum();
        return Math.max(sampled, reapedCpuSeconds() - reapedAtStart);
    }

    private static double reapedCpuSeconds() {
        return ProcessStatus.of(ProcessHandle.current().pid()).orElseThrow().reapedCpuSeconds();
    }

    @Override
    public Collection<Long> members() {
        return members.keySet();
    }
}
