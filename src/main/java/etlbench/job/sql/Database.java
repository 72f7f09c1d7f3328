package etlbench.job.sql;

import java.util.List;
import java.util.Optional;

/** An end of a job that runs SQL. */
interface Database extends Store {
    void execute(String statement);

    /** The first value of the first row, unless there is none or it is NULL. */
    Optional<String> value(String query);

    QueryText parse(String query);

    /** A table's columns, quoted. */
    List<String> columns(String table);

    /** Takes a lock that lasts as long as the connection, unless another connection holds it. */
    boolean tryLock(String name);

    /** Commits a transaction that the job's own statements left open. */
    void finish();
}
