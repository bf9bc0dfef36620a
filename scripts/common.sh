# shellcheck shell=bash
# What the scripts share.

# Prints the calling script's opening comment, and fails.
usage() {
    sed -n '2,/^set /s/^# \?//p' "$0" >&2
    exit 2
}

major_version() {
    "$1" --version | sed 's/^[^0-9]*\([0-9]*\).*/\1/'
}

# Makes a folder whose name others can guess, and refuses one that another user made first.
claim_folder() {
    mkdir -p "$1"
    if [ -L "$1" ] || [ ! -O "$1" ]; then
        echo "$1 is a link, or belongs to another user" >&2
        exit 1
    fi
    chmod 755 "$1"
}

# Builds the checkout and starts a server that lasts until the calling script ends.
start_throwaway_server() {
    server=$(dirname "${BASH_SOURCE[0]}")/server
    GRATICULE_SERVER=$(mktemp -d "${TMPDIR:-/tmp}/graticule-XXXXXX")
    export GRATICULE_SERVER
    trap '"$server" remove' EXIT
    echo "Building for $("${PG_CONFIG:-pg_config}" --version), and starting a private server" >&2
    "$server" start
}

# Chooses a server folder of this name, kept between runs, and the flags of a sanitized build.
use_sanitized_server() {
    unset PG_CONFIG GRATICULE_SERVER
    eval "$(scripts/server env)"
    export GRATICULE_SERVER=${PGHOST%/run}-$1
    claim_folder "$GRATICULE_SERVER"
    COPT="-O1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"
    export COPT="$COPT -include $PWD/test/fuzz/tight_contexts.h"
}

# The server is not instrumented, so the runtime is preloaded; and libstdc++ too, for the runtime
# to find the function through which GEOS throws. A backend frees nothing at exit: no leak check.
preload_sanitizer() {
    eval "$(scripts/server env)"
    local postgres=$GRATICULE_BINDIR/postgres
    [ -e "$postgres-plain" ] || mv "$postgres" "$postgres-plain"
    cat >"$postgres" <<END
#!/bin/sh
export LD_PRELOAD="$1 libstdc++.so.6"
export ASAN_OPTIONS=detect_leaks=0:abort_on_error=1:detect_stack_use_after_return=0
export UBSAN_OPTIONS=print_stacktrace=1:abort_on_error=1
exec "\$0-plain" "\$@"
END
    chmod 755 "$postgres"
}
