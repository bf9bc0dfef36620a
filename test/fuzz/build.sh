# shellcheck shell=bash
# Builds with the sanitizers and libFuzzer, for the system's PostgreSQL and the clang of
# scripts/setup all. Sourced from the checkout; GRATICULE_SERVER then names the build, which is kept.

unset PG_CONFIG GRATICULE_SERVER
eval "$(scripts/server env)"
export GRATICULE_SERVER=${PGHOST%/run}-sanitized
eval "$(scripts/server env)"
claim_folder "$GRATICULE_SERVER"

runtime=$(clang -print-runtime-dir)/libclang_rt
asan=$runtime.asan-$(uname -m).so
made=$GRATICULE_SERVER
# shellcheck disable=SC2046 # the flags are several words
clang -c -fPIC -g -O1 $(make -s include-flags) test/fuzz/driver.c -o "$made/driver.o"
clang -shared -fPIC -Wl,-z,initfirst test/fuzz/start_first.c -o "$made/start_first.so"
echo "$made/driver.o $runtime.fuzzer_no_main-$(uname -m).a -lstdc++ -Wl,-Bsymbolic" >"$made/link"

# C forbids adding even 0 to NULL, but empty arrays do so throughout, PostgreSQL's too.
checks="-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize=pointer-overflow"
rm -f "$made/source/graticule.so"
CC=clang SHLIB_LINK=@$made/link MAKEFLAGS=with_gateway=no COPT="-O1 -w $checks -fno-sanitize-recover=all \
    -fno-omit-frame-pointer -include $PWD/test/fuzz/tight_contexts.h" scripts/server build

# Instrumented frames are larger, and nesting within the stated limits must still fit.
grep -q max_stack_depth "$made/paths.conf" || echo "max_stack_depth = '7MB'" >>"$made/paths.conf"

# The server is not instrumented, so the runtime is preloaded; and libstdc++ too, for the runtime
# to find the function through which GEOS throws. A backend frees nothing at exit: no leak check.
postgres=$GRATICULE_BINDIR/postgres
[ -e "$postgres-plain" ] || mv "$postgres" "$postgres-plain"
cat >"$postgres" <<END
#!/bin/sh
export LD_PRELOAD="$asan $made/start_first.so libstdc++.so.6"
export ASAN_OPTIONS=detect_leaks=0:abort_on_error=1:handle_abort=1:detect_stack_use_after_return=0
export UBSAN_OPTIONS=print_stacktrace=1:abort_on_error=1
exec "\$0-plain" "\$@"
END
chmod 755 "$postgres"
