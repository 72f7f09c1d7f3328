package etlbench.api;

import etlbench.copy.Copy;
import etlbench.copy.CopyRequest;
import etlbench.copy.Summary;
import etlbench.postgres.ConnectionSettings;
import etlbench.postgres.Endpoints;
import etlbench.postgres.Side;
import etlbench.progress.Progress;
import etlbench.verify.Selection;
import etlbench.verify.Verification;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** {@code bench copy} and {@code bench verify} for a Java program. It is immutable, and holds no connection. */
public final class Migration {
    /**
     * A copy that ended with the target equal to one snapshot of the source.
     *
     * @param rowsSent by this call; none if the target was equal already
     * @param notes what was left behind, or came out differently
     */
    public record Copied(int tables, long rowsSent, List<String> notes) {}

    /** @param differences a line for each, which names rows by their keys and never quotes other values */
    public record Compared(int tables, long rows, List<String> differences, List<String> notes) {
        public boolean isEqual() {
            return differences.isEmpty();
        }
    }

    private final Endpoints endpoints;
    private final List<String> tables;
    private final List<String> schemas;
    private final boolean owners;

    /** Of the whole database. The URLs are as for {@code --source} and {@code --target}; PGPASSWORD and .pgpass work too. */
    public Migration(String sourceUrl, String targetUrl) {
        this(endpoints(sourceUrl, targetUrl), List.of(), List.of(), true);
    }

    private Migration(Endpoints endpoints, List<String> tables, List<String> schemas, boolean owners) {
        this.endpoints = endpoints;
        this.tables = tables;
        this.schemas = schemas;
        this.owners = owners;
    }

    /** Of these tables, as with {@code --table}, and any schemas that are named. */
    public Migration tables(String... names) {
        return new Migration(endpoints, atLeastOne(names), schemas, owners);
    }

    /** Of these schemas, as with {@code --schema}, and any tables that are named. */
    public Migration schemas(String... names) {
        return new Migration(endpoints, tables, atLeastOne(names), owners);
    }

    /** Creates objects as the target's role and compares no owners or grants, as with {@code --no-owner}. */
    public Migration withoutOwners() {
        return new Migration(endpoints, tables, schemas, false);
    }

    /**
     * Copies, or continues a copy that was stopped, and proves the result.
     *
     * @throws etlbench.failure.Failure also where a table of the target holds other rows
     */
    public Copied copy() {
        return run(CopyRequest.Mode.REFUSE);
    }

    /** The same, but it changes and deletes the target's rows where they differ, as with {@code --sync}. */
    public Copied sync() {
        return run(CopyRequest.Mode.SYNC);
    }

    /** Compares the rows and definitions of the two, and writes to neither. */
    public Compared verify() {
        Verification.Findings findings = new Verification(
                        endpoints, selection(), OptionalInt.empty(), false, false, owners)
                .run(Progress.SILENT);
        return new Compared(
                findings.tables(), findings.rows(), List.copyOf(findings.differences()), List.copyOf(findings.notes()));
    }

    private Copied run(CopyRequest.Mode mode) {
        CopyRequest request = new CopyRequest(
                endpoints,
                selection(),
                mode,
                CopyRequest.Reader.SQL,
                OptionalInt.empty(),
                owners,
                true,
                true,
                OptionalLong.empty(),
                OptionalLong.empty());
        Summary summary = new Copy(request, Progress.SILENT).run(plan -> {});
        return new Copied(summary.tables(), summary.rowsSent(), List.copyOf(summary.notes()));
    }

    private Selection selection() {
        return new Selection(tables, schemas, List.of(), List.of(), Optional.empty(), Optional.empty());
    }

    /** An empty list would select the whole database. */
    private static List<String> atLeastOne(String[] names) {
        if (names.length == 0) {
            throw new IllegalArgumentException("Give at least one name");
        }
        return List.of(names);
    }

    private static Endpoints endpoints(String sourceUrl, String targetUrl) {
        ConnectionSettings settings = ConnectionSettings.ofEnvironment();
        return new Endpoints(
                settings.require(Side.SOURCE, sourceUrl).endpoint(),
                settings.require(Side.TARGET, targetUrl).endpoint());
    }
}
