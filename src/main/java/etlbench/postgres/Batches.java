package etlbench.postgres;

import java.util.ArrayList;
import java.util.List;

/** Cuts work into parts that one statement or one transaction can hold. */
public final class Batches {
    private Batches() {}

    public static <T> List<List<T>> of(List<T> items, int size) {
        List<List<T>> batches = new ArrayList<>();
        for (int start = 0; start < items.size(); start += size) {
            batches.add(items.subList(start, Math.min(items.size(), start + size)));
        }
        return batches;
    }
}
