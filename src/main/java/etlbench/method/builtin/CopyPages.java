package etlbench.method.builtin;

import etlbench.copy.CopyRequest;
import etlbench.copy.pages.RawPages;
import etlbench.method.Job;
import etlbench.postgres.Endpoint;
import etlbench.postgres.Session;
import etlbench.postgres.Side;
import java.util.List;
import java.util.Optional;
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
    public List<String> conditions() {
        return List.of("a superuser and the extension pageinspect on the source");
    }

    @Override
    public Optional<String> obstacle(Endpoint source) {
        try (Session session = Session.open(source, Side.SOURCE)) {
            return RawPages.lack(session);
        }
    }

    /** The rehearsal's databases lack the extension. */
    @Override
    public void rehearse(Job job) {
        new CopyParallel().run(job);
    }

    @Override
    CopyRequest.Reader reader() {
        return CopyRequest.Reader.PAGES;
    }
}
