package etlbench.verify;

import etlbench.postgres.Column;
import etlbench.postgres.Crew;
import etlbench.postgres.DatabaseFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/** Finds the generated columns for which the target computes other values, as after a change of stemmer or collation. */
public final class RecomputedColumns {
    private record Generated(TablePair pair, String column) {}

    private RecomputedColumns() {}

    /** A line for each. It takes a scan for each generated column, and is meant for tables whose other columns are equal. */
    public static List<String> notes(List<TablePair> pairs, RowHash hash, Crew crew) {
        List<Generated> columns = new ArrayList<>();
        for (TablePair pair : pairs) {
            for (Column column : pair.source().columns()) {
                if (pair.isGeneratedOnBothSides(column.name())) {
                    columns.add(new Generated(pair, column.name()));
                }
            }
        }
        Set<String> notes = new ConcurrentSkipListSet<>();
        crew.each(columns, (member, generated) -> {
            TablePair pair = generated.pair();
            Comparison comparison = Comparison.of(pair, hash, true, generated.column()::equals);
            boolean same = DatabaseFailure.during(
                    "Reading " + pair.targetName(),
                    () -> member.read(pair.source(), comparison.source()::digest)
                            .equals(comparison.digestOfTarget(member.target())));
            if (!same) {
                notes.add(pair.targetName() + ": the target computes other values for the generated column "
                        + generated.column());
            }
        });
        return List.copyOf(notes);
    }
}
