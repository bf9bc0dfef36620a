EXTENSION = graticule
EXTVERSION = 0.1.0

MODULE_big = graticule
SOURCES := $(sort $(shell find src -name '*.c'))
OBJS = $(SOURCES:.c=.o)

# The install script is the files of sql/extension, in the order of their names.
SCRIPT_PARTS := $(sort $(wildcard sql/extension/*.sql))
DATA_built = $(EXTENSION)--$(EXTVERSION).sql
DATA = $(wildcard sql/extension/updates/*.sql)

REGRESS = $(sort $(basename $(notdir $(wildcard sql/*.sql))))
REGRESS_OPTS = --load-extension=$(EXTENSION) --encoding=UTF8 --no-locale

PKG_CONFIG ?= pkg-config
LIBRARIES = geos proj libpcre2-8 expat libutf8proc zlib

# PostGIS may share the process, so only what is marked PGDLLEXPORT leaves the library.
# Servers before 16 leave that mark empty.
PG_CPPFLAGS := -Isrc '-DPGDLLEXPORT=__attribute__((visibility("default")))' \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(LIBRARIES)))
# Exact orientation tests need each product rounded on its own, hence no contraction.
PG_CFLAGS = -std=gnu11 -fvisibility=hidden -ffp-contract=off -Wno-declaration-after-statement -MMD -MP
SHLIB_LINK := $(shell $(PKG_CONFIG) --libs $(LIBRARIES)) -lm

EXTRA_CLEAN = $(OBJS:.o=.d)

# The JIT cannot inline functions that call hidden symbols, so bitcode would go unused.
override with_llvm = no

PG_CONFIG ?= pg_config
PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)

$(DATA_built): $(SCRIPT_PARTS) sql/extension
	cat $(SCRIPT_PARTS) > $@

# The last commit as a PGXN distribution.
.PHONY: dist
dist:
	git archive --format zip --prefix $(EXTENSION)-$(EXTVERSION)/ -o $(EXTENSION)-$(EXTVERSION).zip HEAD

# For tools that parse the sources, with the server's headers marked as not ours.
.PHONY: include-flags
include-flags:
	@echo -D_GNU_SOURCE -Isrc -isystem $(includedir_server) $(shell $(PKG_CONFIG) --cflags $(LIBRARIES))

-include $(OBJS:.o=.d)
