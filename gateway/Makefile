# graticule-gateway. The Makefile above builds it too, wherever "make can-build" succeeds here.

PG_CONFIG ?= pg_config
PKG_CONFIG ?= pkg-config
LIBRARIES = libmicrohttpd gnutls gmp yajl
PROGRAM = graticule-gateway
VERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" ../graticule.control)
OBJS := $(patsubst %.c,%.o,$(wildcard *.c */*.c))

CFLAGS ?= -O2 -g -D_FORTIFY_SOURCE=2 -fstack-protector-strong
SOURCE_FLAGS := -D_GNU_SOURCE -DGRATICULE_VERSION=\"$(VERSION)\" -isystem $(shell $(PG_CONFIG) --includedir) \
	$(shell $(PKG_CONFIG) --silence-errors --cflags $(LIBRARIES))
LIBPQ := $(shell $(PG_CONFIG) --libdir)
LINK_FLAGS = -L$(LIBPQ) -Wl,-rpath,$(LIBPQ) -lpq -lwslay $(shell $(PKG_CONFIG) --libs $(LIBRARIES)) -lm -pthread
TARGET = $(DESTDIR)$(shell $(PG_CONFIG) --bindir)/$(PROGRAM)

all: $(PROGRAM)

$(PROGRAM): $(OBJS)
	$(CC) $(LDFLAGS) $^ $(LINK_FLAGS) -o $@

%.o: %.c
	$(CC) -std=gnu11 -Wall -Wmissing-prototypes -pthread -MMD -MP -I. $(SOURCE_FLAGS) $(CPPFLAGS) $(CFLAGS) $(COPT) -c $< -o $@

install: $(PROGRAM)
	install -D $< '$(TARGET)'

uninstall:
	rm -f '$(TARGET)'

clean:
	rm -f $(PROGRAM) $(OBJS) $(OBJS:.o=.d)

# wslay has no file for pkg-config.
can-build:
	@$(PKG_CONFIG) --exists $(LIBRARIES) && \
		$(CC) $(SOURCE_FLAGS) $(CPPFLAGS) -include wslay/wslay.h -include libpq-fe.h -E -x c /dev/null >/dev/null 2>&1

# For the linter and the fuzzers.
source-flags:
	@echo '$(SOURCE_FLAGS)'

link-flags:
	@echo $(LINK_FLAGS)

.PHONY: all install uninstall clean can-build source-flags link-flags

-include $(OBJS:.o=.d)
