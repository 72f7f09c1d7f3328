package etlbench.harness.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A process as {@code /proc/PID/stat} shows it.
 *
 * @param forkedOnly whether it has yet to run a program of its own
 * @param reapedCpuSeconds the CPU time of the children that it has waited for
 */
public record ProcessStatus(
        long pid, long parent, boolean dead, boolean forkedOnly, double cpuSeconds, double reapedCpuSeconds) {
    // The kernel reports CPU time in hundredths, whatever its own tick.
    private static final double TICKS_PER_SECOND = 100;
    private static final long FORKED_WITHOUT_EXEC = 0x40;

    /** Empty once the process is gone, and where there is no {@code /proc}. */
    public static Optional<ProcessStatus> of(long pid) {
        String stat = read(pid, "stat");
        return stat.isEmpty() ? Optional.empty() : Optional.of(parse(pid, stat));
    }

    static ProcessStatus parse(long pid, String stat) {
        // The program's name comes first, in brackets, and may itself hold brackets and spaces.
        String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ");
        return new ProcessStatus(
                pid,
                Long.parseLong(fields[1]),
                // A process whose first thread has ended shows as a zombie while its other threads run on.
                (fields[0].equals("Z") || fields[0].equals("X")) && Integer.parseInt(fields[17]) <= 1,
                (Long.parseLong(fields[6]) & FORKED_WITHOUT_EXEC) != 0,
                (Long.parseLong(fields[11]) + Long.parseLong(fields[12])) / TICKS_PER_SECOND,
                (Long.parseLong(fields[13]) + Long.parseLong(fields[14])) / TICKS_PER_SECOND);
    }

    /** The IDs of all processes. */
    public static List<Long> pids() {
        List<Long> pids = new ArrayList<>();
        for (String name : requireNonNullElse(new File("/proc").list(), new String[0])) {
            if (Character.isDigit(name.charAt(0))) {
                pids.add(Long.valueOf(name));
            }
        }
        return pids;
    }

    /** One of a process's files; empty when it is gone or not ours to read. */
    public static String read(long pid, String file) {
        try (InputStream contents = new FileInputStream("/proc/" + pid + "/" + file)) {
            return new String(contents.readAllBytes(), ISO_8859_1);
        } catch (IOException gone) {
            return "";
        }
    }
}
