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
