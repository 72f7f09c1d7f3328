package etlbench.method.builtin;

import etlbench.copy.CopyRequest;
import java.util.OptionalInt;

/** The same engine with {@code --reader pages}. */
public final class CopyPages extends CopyParallel {
    @Override
    public String name() {
        return "copy_pages";
    }

    @Override
    public String description() {
        return "bench copy --reader pages: raw heap pages, decoded in the client into binary COPY";
    }

    @Override
    public OptionalInt easiness() {
        return OptionalInt.of(4);
    }

    @Override
    CopyRequest.Reader reader() {
        return CopyRequest.Reader.PAGES;
    }
}
