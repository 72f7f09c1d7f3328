package etlbench.copy;

import etlbench.postgres.Crew;
import java.util.List;

/** Whoever moves a copy's ranges: this process's own workers, or a fleet. */
interface Carrier {
    /** Refuses if it could not do the work. It is asked before anything is changed. */
    default void check() {}

    /** Returns when every bundle is in the target, and nobody is still writing. */
    void carry(List<Bundle> bundles);

    static Carrier of(Crew crew, Gauge gauge, EventTriggers eventTriggers) {
        return bundles -> eventTriggers.withOrdinaryRole(
                crew,
                () -> crew.each(
                        bundles,
                        (member, bundle) -> member.read(bundle.tables(), source -> {
                            bundle.send(source, member.target(), gauge);
                            return true;
                        })));
    }
}
