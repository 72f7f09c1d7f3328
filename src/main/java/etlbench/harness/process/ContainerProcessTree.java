package etlbench.harness.process;

import etlbench.postgres.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The processes of a Docker container, known by their control group. The client that started it does not count. */
final class ContainerProcessTree extends LinuxProcessTree {
    private final Path idFile;
    private String id = "";
    private Optional<ProcessHandle> client = Optional.empty();

    ContainerProcessTree(Path idFile) {
        super("");
        this.idFile = idFile;
    }

    @Override
    public void add(long pid) {
        client = ProcessHandle.of(pid);
    }

    /** The engine moves a process into its group some time after starting it, so none is ever ruled out. */
    @Override
    Verdict judge(long pid) {
        return !id().isEmpty() && ProcessStatus.read(pid, "cgroup").contains(id) ? Verdict.MEMBER : Verdict.NOT_YET;
    }

    @Override
    public double cpuSeconds() {
        return sampledCpuSeconds();
    }

    /** They may belong to another user, so the engine ends them. */
    @Override
    public void kill() {
        client.ifPresent(ProcessHandle::destroyForcibly);
        if (!id().isEmpty()) {
            Thread.interrupted();
            Programs.run(new ProcessBuilder("docker", "kill", id));
            Programs.run(new ProcessBuilder("docker", "rm", "--force", id));
        }
    }

    private String id() {
        try {
            id = id.isEmpty() ? Files.readString(idFile).strip() : id;
        } catch (IOException notCreatedYet) {
            // The next sample looks again.
        }
        return id;
    }
}
