-- A table that publishes its updates or deletes refuses them unless it has a replica identity.
SELECT format('ALTER TABLE ONLY %s REPLICA IDENTITY FULL', c.oid::regclass), 'ENABLE',
       format('the replica identity of %s', c.oid::regclass),
       format('ALTER TABLE ONLY %s REPLICA IDENTITY %s', c.oid::regclass, CASE relreplident WHEN 'd' THEN 'DEFAULT' ELSE 'NOTHING' END),
       NULL
FROM pg_class c
WHERE c.oid = ANY (:tables) AND relreplident <> 'f' AND EXISTS (SELECT FROM pg_publication)
  AND pg_get_replica_identity_index(c.oid) IS NULL
  AND ARRAY(SELECT c.oid UNION SELECT relid FROM pg_partition_ancestors(c.oid)) && ARRAY(
      SELECT published.oid FROM pg_publication_tables JOIN pg_publication USING (pubname)
      JOIN pg_namespace n ON nspname = schemaname JOIN pg_class published ON (relnamespace, relname) = (n.oid, tablename)
      WHERE pubdelete OR pubupdate)
