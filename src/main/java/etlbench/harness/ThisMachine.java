package etlbench.harness;

import com.sun.management.OperatingSystemMXBean;
import etlbench.results.Results;
import java.lang.management.ManagementFactory;
import oshi.SystemInfo;

/** The machine that the methods run on. */
final class ThisMachine {
    private ThisMachine() {}

    /** Inside a container, the container's limit. */
    static long memoryBytes() {
        return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    }

    static Results.Machine describe() {
        return new Results.Machine(
                System.getProperty("os.name") + " " + System.getProperty("os.version") + " "
                        + System.getProperty("os.arch"),
                new SystemInfo()
                        .getHardware()
                        .getProcessor()
                        .getProcessorIdentifier()
                        .getName()
                        .strip(),
                Runtime.getRuntime().availableProcessors(),
                memoryBytes(),
                System.getProperty("java.vm.name") + " " + Runtime.version());
    }
}
