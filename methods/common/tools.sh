# shellcheck shell=sh
# Sourced by the scripts beside it. Tools go in the cache, because BUILD_DIR counts towards a method's size.
tools=${XDG_CACHE_HOME:-$HOME/.cache}/bench/python-tools
uv_version=0.14.0

# Runs the uv on the PATH, or else a pinned one that is installed on first use.
run_uv() {
    if command -v uv >/dev/null; then
        uv "$@"
        return
    fi
    uv_home=$tools/uv-$uv_version
    if [ ! -x "$uv_home/bin/uv" ]; then
        python3 -m venv --clear "$uv_home"
        "$uv_home/bin/python" -m pip install --quiet --disable-pip-version-check "uv==$uv_version"
    fi
    "$uv_home/bin/uv" "$@"
}
