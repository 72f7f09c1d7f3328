package etlbench.harness.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A tree read from {@code /proc}. A new process is a member if its parent is one, or if it inherited the tree's mark in
 * its environment, which is how one that left its parent is found.
 */
class LinuxProcessTree implements ProcessTree {
    /** What is known of a process that was not there at the start. */
    enum Verdict {
        MEMBER,
        STRANGER,
        NOT_YET
    }

    private static final class Member {
        long highWaterMark;
        double cpuSeconds;
        long looks;
    }

    private final String mark;
    private final Map<Long, Member> members = new HashMap<>();
    private Set<Long> known;
    private final Set<Path> loadedFiles = new HashSet<>();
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
            if (member.looks > 0 || !status.get().forkedOnly()) {
                total += memory(entry.getKey(), member);
            }
            // Libraries are loaded early, and reading the list takes time from the method, so look ever more rarely.
            if (Long.bitCount(++member.looks) <= 2) {
                noteLoadedFiles(entry.getKey());
            }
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

    private void noteLoadedFiles(long pid) {
        for (String mapping : ProcessStatus.read(pid, "maps").split("\n")) {
            if (mapping.contains(" r-xp ") && mapping.contains("/") && !mapping.endsWith("(deleted)")) {
                loadedFiles.add(Path.of(
                        new String(mapping.substring(mapping.indexOf('/')).getBytes(ISO_8859_1), UTF_8)));
            }
        }
    }

    @Override
    public Set<Path> loadedFiles() {
        return loadedFiles;
    }

    private void findNewMembers() {
        Set<Long> judged = new HashSet<>();
        for (long pid : ProcessStatus.pids()) {
            Verdict verdict = known.contains(pid) ? Verdict.STRANGER : judge(pid);
            if (verdict == Verdict.MEMBER) {
                members.putIfAbsent(pid, new Member());
            }
            if (verdict != Verdict.NOT_YET) {
                judged.add(pid);
            }
        }
        known = judged;
    }

    Verdict judge(long pid) {
        boolean child = ProcessStatus.of(pid)
                .filter(status -> members.containsKey(status.parent()))
                .isPresent();
        return child || ProcessStatus.read(pid, "environ").contains(mark) ? Verdict.MEMBER : Verdict.STRANGER;
    }

    /**
     * The kernel's own sum is exact, but leaves out whatever was not waited for. The sampled one has those, but misses
     * each process's last moments. Both can only fall short.
     */
    @Override
    public double cpuSeconds() {
        return Math.max(sampledCpuSeconds(), reapedCpuSeconds() - reapedAtStart);
    }

    double sampledCpuSeconds() {
        return cpuSecondsOfTheDead
                + members.values().stream()
                        .mapToDouble(member -> member.cpuSeconds)
                        .sum();
    }

    private static double reapedCpuSeconds() {
        return ProcessStatus.of(ProcessHandle.current().pid()).orElseThrow().reapedCpuSeconds();
    }

    @Override
    public Collection<Long> members() {
        return members.keySet();
    }
}
