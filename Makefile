EXTENSION = graticule
EXTVERSION = 0.2.0

MODULE_big = graticule
# Only these two are linked to GEOS and PROJ: see library.h in their folder.
MODULES = graticule_geos graticule_proj
MODULES_FOLDER = src/geometry/libraries
vpath graticule_%.c $(MODULES_FOLDER)
# One source is a program, whose output is compiled into the library: see system_list.h.
LIST_WRITER = src/geometry/earth/write_system_list
SYSTEM_LIST = src/geometry/earth/system_list
SOURCES := $(filter-out $(LIST_WRITER).c $(MODULES:%=$(MODULES_FOLDER)/%.c),$(sort $(shell find src -name '*.c')))
OBJS = $(SYSTEM_LIST).o $(SOURCES:.c=.o)

# A script is the files of one folder, in the order of their names: sql/extension to install, and
# sql/extension/updates/OLD--NEW to update. All begin with the guard. In an update, the line
# "-- include NAME" stands for a file of sql/extension that is wholly new in that version.
GUARD = sql/extension/00_guard.sql
CREATE_SCRIPT = $(EXTENSION)--$(EXTVERSION).sql
UPDATE_SCRIPTS := $(patsubst sql/extension/updates/%,$(EXTENSION)--%.sql,$(wildcard sql/extension/updates/*))
DATA_built = $(CREATE_SCRIPT) $(UPDATE_SCRIPTS)

REGRESS = $(sort $(basename $(notdir $(wildcard sql/*.sql))))
REGRESS_OPTS = --load-extension=$(EXTENSION) --encoding=UTF8 --no-locale

PKG_CONFIG ?= pkg-config
LINKED_LIBRARIES = libpcre2-32 expat libutf8proc libprotobuf-c zlib
LIBRARIES = geos proj $(LINKED_LIBRARIES)

# PostGIS may share the process, so only what is marked PGDLLEXPORT leaves the library.
# Servers before 16 leave that mark empty.
PG_CPPFLAGS := -Isrc '-DPGDLLEXPORT=__attribute__((visibility("default")))' \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(LIBRARIES)))
# Exact orientation tests need each product rounded on its own, hence no contraction.
PG_CFLAGS = -std=gnu11 -fvisibility=hidden -ffp-contract=off -Wno-declaration-after-statement -MMD -MP
SHLIB_LINK += $(shell $(PKG_CONFIG) --libs $(LINKED_LIBRARIES)) -lm

EXTRA_CLEAN = $(OBJS:.o=.d) $(MODULES:=.d) $(LIST_WRITER) $(SYSTEM_LIST).inc

# The JIT cannot inline functions that call hidden symbols, so bitcode would go unused.
override with_llvm = no

PG_CONFIG ?= pg_config
PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)

$(MODULES:=$(DLSUFFIX)): override LDFLAGS_SL += $(shell $(PKG_CONFIG) --libs $(@:graticule_%$(DLSUFFIX)=%))

# Their loops are written for the compiler to turn into vector instructions.
src/engine/expression/formula.o src/engine/expression/vector.o: override CFLAGS += -O3

$(SYSTEM_LIST).o: $(LIST_WRITER).c $(SYSTEM_LIST).h
	$(CC) -Isrc $< $(shell $(PG_CONFIG) --ldflags) $(shell $(PKG_CONFIG) --cflags --libs proj) -o $(LIST_WRITER)
	$(LIST_WRITER) > $(SYSTEM_LIST).inc
	$(CC) -Isrc $(CFLAGS_SL) -fvisibility=hidden -c -x c $(SYSTEM_LIST).inc -o $@
	rm $(LIST_WRITER) $(SYSTEM_LIST).inc

$(CREATE_SCRIPT): sql/extension $(wildcard sql/extension/*.sql)
	cat $(sort $(wildcard $</*.sql)) > $@

$(UPDATE_SCRIPTS): $(EXTENSION)--%.sql: sql/extension/updates/% $(wildcard sql/extension/*.sql sql/extension/updates/*/*.sql)
	awk '/^-- include / { if (system("cat sql/extension/" $$3)) exit 1; next } { print; fflush() }' \
		$(GUARD) $(sort $(wildcard $</*.sql)) > $@

# The gateway is a program of its own, and the extension does without it: with_gateway=no leaves it out.
.PHONY: gateway install-gateway uninstall-gateway clean-gateway
GATEWAY_MAKE = $(MAKE) --no-print-directory -C gateway PG_CONFIG='$(PG_CONFIG)' PKG_CONFIG='$(PKG_CONFIG)'
ifneq ($(with_gateway),no)
all: gateway
install: install-gateway
endif
uninstall: uninstall-gateway
clean: clean-gateway

gateway:
	+@if $(GATEWAY_MAKE) can-build 2>/dev/null; then $(GATEWAY_MAKE); else \
		echo 'graticule-gateway is not built: it needs libpq, libmicrohttpd, GnuTLS, GMP, wslay and yajl' >&2; fi

install-gateway: gateway
	+@[ ! -e gateway/graticule-gateway ] || $(GATEWAY_MAKE) install

uninstall-gateway clean-gateway:
	+@$(GATEWAY_MAKE) $(@:-gateway=)

.DELETE_ON_ERROR:

# The last commit as a PGXN distribution.
.PHONY: dist
dist:
	git archive --format zip --prefix $(EXTENSION)-$(EXTVERSION)/ -o $(EXTENSION)-$(EXTVERSION).zip HEAD

# For tools that parse the sources, with the server's headers marked as not ours.
.PHONY: include-flags
include-flags:
	@echo -D_GNU_SOURCE -Isrc -isystem $(includedir_server) $(shell $(PKG_CONFIG) --cflags $(LIBRARIES))

-include $(OBJS:.o=.d) $(MODULES:=.d)
