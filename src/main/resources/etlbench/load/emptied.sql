-- Whether a table, all of whose rows were written after its last load, was emptied in between. NULL if that cannot be told.
-- The server's counters lag, include work that was rolled back, and start again after a crash. So they count only if
-- they have seen the loads, and each verdict needs them to show something, not merely to lack it.
WITH counted AS (
    SELECT sum(pg_stat_get_tuples_inserted(oid)) AS inserted, sum(pg_stat_get_tuples_updated(oid)) AS updated,
           sum(pg_stat_get_tuples_deleted(oid)) AS deleted
    FROM (SELECT :table UNION SELECT relid FROM pg_partition_tree(:table)) member(oid)
), history AS (
    SELECT sum(rows) AS loaded, (SELECT storage && :storage FROM :entries AND rows > 0 ORDER BY loaded_at DESC LIMIT 1) AS same_files
    FROM :entries
)
SELECT CASE WHEN present = 0 THEN true
            WHEN inserted < loaded THEN NULL
            -- Rows are gone that no DELETE took, and the table has new files: TRUNCATE.
            WHEN NOT same_files AND present + deleted < loaded THEN true
            -- No UPDATE wrote the rows that are there, so they are new.
            WHEN same_files AND deleted >= loaded AND updated = 0 THEN true
            -- Too few were deleted to empty it.
            WHEN same_files AND deleted < loaded AND updated >= present THEN false END
FROM counted, history, (SELECT count(*) FROM :rows) now(present)
