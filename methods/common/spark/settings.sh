# shellcheck shell=bash
# Sourced by the Spark plugins, from their own folder. It leaves the shell in WORK_DIR, where Spark drops its files.
# shellcheck source-path=SCRIPTDIR source=../catalog.sh
. ../common/catalog.sh

# The driver has its own names for some settings, and gets the credentials separately.
jdbc_url() {
    sed -E 's/([?&])application_name=/\1ApplicationName=/; s/([?&])connect_timeout=/\1connectTimeout=/
        s/([?&])channel_binding=/\1channelBinding=/' <<<"jdbc:postgresql://${1#*@}"
}
SOURCE_JDBC_URL=$(jdbc_url "$SOURCEDB")
TARGET_JDBC_URL=$(jdbc_url "$TARGETDB")

# One partition for each core. Ranges of pages need no key, and are of even size whatever the values are.
read_from_source PARTITION_PREDICATES GENERATED_COLUMNS <<SQL
\set cores $(getconf _NPROCESSORS_ONLN)
SELECT max(pg_relation_size(member)) / current_setting('block_size')::int / :cores + 1 AS pages
FROM (SELECT :'table'::regclass UNION SELECT relid FROM pg_partition_tree(:'table')) tree(member) \gset
SELECT string_agg(format('ctid >= ''(%s,0)''', part * :pages)
    || CASE WHEN part + 1 < :cores THEN format(' AND ctid < ''(%s,0)''', (part + 1) * :pages) ELSE '' END, E'\n'), (
    SELECT string_agg(attname, E'\n') FROM pg_attribute
    WHERE attrelid = :'table'::regclass AND attgenerated <> '' AND NOT attisdropped)
FROM generate_series(0::bigint, :cores - 1) part;
SQL

# Without a fetch size the driver holds a whole partition. A batch is 10,000 rows, or 32 MB of them if they are wide.
batch_rows=$(on_source <<'SQL'
SELECT greatest(1, least(10000, min(32e6 * reltuples / nullif(pg_table_size(oid), 0))))::int FROM pg_class
WHERE oid IN (SELECT :'table'::regclass UNION SELECT relid FROM pg_partition_tree(:'table')) AND reltuples > 0;
SQL
)
# Spark reads uuid, json, enums and the like as strings. With stringtype, the server parses them back.
JDBC_PROPERTIES="driver=org.postgresql.Driver
fetchsize=$batch_rows
batchsize=$batch_rows
reWriteBatchedInserts=true
stringtype=unspecified
preferTimestampNTZ=true"
export JDBC_PROPERTIES SOURCE_JDBC_URL TARGET_JDBC_URL PARTITION_PREDICATES GENERATED_COLUMNS

SPARK_CONF_DIR=$(cd ../common/spark && pwd)
export SPARK_CONF_DIR SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_DIRS=$WORK_DIR TMPDIR=$WORK_DIR
export JDK_JAVA_OPTIONS="-Duser.timezone=UTC -XX:-UsePerfData '-Djava.io.tmpdir=$WORK_DIR'"
# Another installation of Spark must not stand in for the pinned one.
unset SPARK_HOME
cd "$WORK_DIR" || exit
