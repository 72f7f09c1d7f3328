package etlbench.harness.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import etlbench.postgres.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SupervisorTest {
    private static final long MEBIBYTE = 1 << 20;
    private static final boolean LINUX = Files.exists(Path.of("/proc/self"));

    @TempDir
    Path folder;

    static Stream<Supervisor> supervisors() {
        return Stream.of(new Supervisor(), new Supervisor(mark -> new PortableProcessTree()));
    }

    private Measurement run(Supervisor supervisor, String script, double timeout, long limitMebibytes) {
        return supervisor.run(
                new ProcessBuilder("sh", "-c", script).directory(folder.toFile()),
                folder.resolve("log"),
                timeout,
                limitMebibytes * MEBIBYTE,
                seconds -> true);
    }

    /** dd fills its buffer, and holds it while the pipe is full. */
    private static String hold(int mebibytes, double seconds) {
        return "dd if=/dev/zero bs=" + mebibytes * MEBIBYTE + " count=1 | sleep " + seconds;
    }

    private void assertGone(String pidFile) throws IOException {
        String pid = Files.readString(folder.resolve(pidFile)).strip();
        assertThat(Programs.run(new ProcessBuilder("ps", "-o", "stat=", "-p", pid))
                        .text())
                .matches("|Z.*");
    }

    @ParameterizedTest
    @MethodSource("supervisors")
    void theMemoryOfChildrenThatLiveTogetherIsSummed(Supervisor supervisor) {
        Measurement measurement = run(supervisor, hold(60, 2) + " & " + hold(60, 2) + "; wait; exit 3", 60, 1000);
        assertThat(measurement.peakMemoryBytes()).isBetween(120 * MEBIBYTE, 150 * MEBIBYTE);
        assertThat(measurement.exitCode()).isEqualTo(3);
        assertThat(measurement.seconds()).isGreaterThan(2);
    }

    @Test
    void theMemoryOfChildrenThatFollowEachOtherIsNot() {
        assertThat(run(new Supervisor(), hold(60, 0.6) + "; sleep 0.1; " + hold(60, 0.6), 60, 1000)
                        .peakMemoryBytes())
                .isBetween(60 * MEBIBYTE, 90 * MEBIBYTE);
    }

    @ParameterizedTest
    @MethodSource("supervisors")
    void aTimeoutEndsTheWholeTree(Supervisor supervisor) throws IOException {
        Measurement measurement =
                run(supervisor, "trap '' TERM; sh -c 'echo $$ > child; exec sleep 600' & wait", 1, 1000);
        assertThat(measurement.ending()).isEqualTo(Measurement.Ending.TIMED_OUT);
        assertGone("child");
    }

    @ParameterizedTest
    @MethodSource("supervisors")
    void theMemoryLimitEndsIt(Supervisor supervisor) {
        assertThat(run(supervisor, hold(100, 600), 60, 50).ending()).isEqualTo(Measurement.Ending.OUT_OF_MEMORY);
    }

    @Test
    void aChildThatLeavesItsParentIsCountedAndEnded() throws IOException {
        assumeTrue(LINUX, "needs /proc");
        Measurement measurement =
                run(new Supervisor(), "(setsid sh -c 'echo $$ > orphan; " + hold(60, 600) + "' &); sleep 2", 60, 1000);
        assertThat(measurement.peakMemoryBytes()).isGreaterThan(60 * MEBIBYTE);
        assertThat(measurement.loadedFiles()).anyMatch(file -> file.endsWith("dd") || file.endsWith("coreutils"));
        assertGone("orphan");
    }

    @ParameterizedTest
    @MethodSource("supervisors")
    void theCpuTimeOfChildrenCounts(Supervisor supervisor) {
        Measurement measurement = run(supervisor, "sh -c 'ulimit -t 1; while :; do :; done'; true", 60, 1000);
        assertThat(measurement.cpuSeconds()).isBetween(0.5, 1.5);
    }

    @Test
    void aProgramThatCannotStartIsAnExitCode() throws IOException {
        Measurement measurement = new Supervisor()
                .run(new ProcessBuilder("no-such-program"), folder.resolve("log"), 1, MEBIBYTE, seconds -> true);
        assertThat(measurement.exitCode()).isEqualTo(127);
        assertThat(Files.readString(folder.resolve("log"))).contains("no-such-program");
    }

    @Property(seed = "1")
    void noProgramNameConfusesTheStatusLine(@ForAll String name) {
        assertThat(ProcessStatus.parse(7, "7 (" + name + ") R 1) S 5 7 7 0 -1 64 0 0 0 0 150 50 30 70 20 0 1 0"))
                .isEqualTo(new ProcessStatus(7, 5, false, true, 2, 1));
    }
}
