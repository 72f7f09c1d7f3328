#!/usr/bin/env bash
# Runs a command with Podman's Docker API and a PostgreSQL image made from this machine's files, so that nothing is
# pulled. Start it under "unshare --net --mount", which keeps Podman off the machine's own network.
set -euo pipefail

work=$(mktemp -d)
cleanup() {
    podman rm --all --force --time 0 > /dev/null || true
    kill "${service:-}" 2> /dev/null || true
    umount --recursive --lazy "$work" && rmdir "$work"
}
mount -t tmpfs tmpfs "$work"
trap cleanup EXIT
ip link set lo up

export CONTAINERS_CONF=$work/containers.conf CONTAINERS_STORAGE_CONF=$work/storage.conf
cat > "$CONTAINERS_CONF" <<CONF
[containers]
default_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "file"
tmp_dir = "$work/libpod"
CONF
cat > "$CONTAINERS_STORAGE_CONF" <<CONF
[storage]
driver = "vfs"
graphroot = "$work/storage"
runroot = "$work/run"
CONF

bin=$(find /usr/lib/postgresql -name initdb -printf '%h\n' | sort --version-sort | tail -1)
root=$work/image
mkdir -p "$root"/{bin,etc,tmp}
chmod 1777 "$root/tmp"
programs=("$bin"/{initdb,postgres,psql} /bin/sh /bin/sleep)
{
    printf '%s\n' "${programs[@]}" "$bin"/../lib/{plpgsql,dict_snowball}.so /usr/share/postgresql /usr/share/zoneinfo/{UTC,Etc}
    ldd "${programs[@]}" | grep --only-matching '/[^ :]* (' | tr -d ' ('
} | sort --unique | xargs cp --recursive --dereference --parents --target-directory "$root"
echo 'postgres:x:999:999::/tmp:/bin/sh' > "$root/etc/passwd"
cat > "$root/start" <<START
set -e
echo "\$POSTGRES_PASSWORD" > /tmp/password
initdb --pgdata /tmp/data --pwfile /tmp/password --auth scram-sha-256 --encoding UTF8
echo 'host all all all scram-sha-256' >> /tmp/data/pg_hba.conf
exec postgres -D /tmp/data -c 'listen_addresses=*' -c unix_socket_directories=
START
export BENCH_TEST_IMAGE=localhost/bench-postgres:test
tar --create --directory "$root" . |
    podman import --quiet --change 'USER postgres' --change "ENV PATH=$bin:/bin" --change 'CMD ["/bin/sh", "/start"]' - "$BENCH_TEST_IMAGE"

export DOCKER_HOST=unix://$work/docker.sock
podman system service --time 0 "$DOCKER_HOST" &
service=$!
for _ in {1..100}; do
    [ -S "$work/docker.sock" ] || sleep 0.1
done

# BuildKit would pull an image of its own.
export DOCKER_BUILDKIT=0
export TESTCONTAINERS_HOST_OVERRIDE=127.0.0.1 TESTCONTAINERS_RYUK_DISABLED=true TESTCONTAINERS_CHECKS_DISABLE=true
"$@"
