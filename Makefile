# Every source and test is found by wildcard; docs/contributing.md lists the targets.

EXTENSION = wide_fdw
EXTVERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" $(EXTENSION).control)
LAST_RELEASE = 1.0.0

PG_CONFIG ?= pg_config
export PG_CONFIG
PGXS := $(wildcard $(shell $(PG_CONFIG) --pgxs 2>/dev/null))

ENGINE_SOURCES := $(wildcard storage/*/*.c)
GLUE_SOURCES := $(wildcard src/*.c src/*/*.c src/*/*/*.c)
GRAMMARS := $(wildcard src/*/*.y src/*/*/*.y)
SCANNERS := $(wildcard src/*/*.l src/*/*/*.l)
SCRIPT_PARTS := $(sort $(wildcard extension/*.sql))
BEFORE_UPDATE := $(sort $(wildcard extension/update/before/*.sql))
AFTER_UPDATE := $(sort $(wildcard extension/update/after/*.sql))

GENERATED_SOURCES := $(GRAMMARS:%.y=build/gen/%.c) $(SCANNERS:%.l=build/gen/%.c)
GENERATED_HEADERS := $(GENERATED_SOURCES:.c=.h)

INCLUDES = -I. -Istorage -Ibuild/gen
WARNINGS = -Wall -Wextra -Wno-unused-parameter -Wno-declaration-after-statement $(if $(WERROR),-Werror)
SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all

# Each server version and kind of build keeps its own objects.
OBJDIR := build/pg$(shell $(PG_CONFIG) --version 2>/dev/null | sed 's/[^ ]* \([0-9]*\).*/\1/')$(if $(ASAN),-asan)$(if $(WERROR),-werror)

MODULE_big = $(EXTENSION)
OBJS = $(patsubst %.c,$(OBJDIR)/%.o,$(ENGINE_SOURCES) $(GLUE_SOURCES) $(GENERATED_SOURCES))
INSTALL_SQL = $(EXTENSION)--$(EXTVERSION).sql
UPDATE_SQL = $(EXTENSION)--$(LAST_RELEASE)--$(EXTVERSION).sql
RELEASED_SQL = extension/released/$(EXTENSION)--$(LAST_RELEASE).sql
DATA = $(wildcard extension/released/*.sql)
DATA_built = $(INSTALL_SQL) $(UPDATE_SQL)
EXTRA_CLEAN = build $(EXTENSION)-*.zip postgresql-*.deb $(pg_regress_clean_files)

# The server's headers are not written for -Wextra; as system headers they are exempt.
PG_CPPFLAGS = $(INCLUDES) -isystem $(includedir_server) -idirafter build/fallback
PG_CFLAGS = -std=gnu11 $(WARNINGS) -fno-semantic-interposition $(if $(ASAN),$(SANITIZERS))
# Calls within the library are direct, even on 15, whose modules export every symbol.
SHLIB_LINK = -llz4 -lm $(filter -lssl -lcrypto,$(LIBS)) -Wl,-Bsymbolic

# Bitcode would only let the JIT inline our SQL functions, and needs the server's own clang.
override with_llvm = no
NO_INSTALLCHECK = 1

ifdef PGXS
include $(PGXS)
# PGXS remembers the compiler that built the server, which may be newer than ours, or absent.
override CFLAGS := $(filter-out -Wmissing-variable-declarations,$(CFLAGS))
CC := $(if $(shell command -v $(firstword $(CC))),$(CC),gcc)
else
all install installcheck uninstall:
	@scripts/require build
	@test -f "$$($(PG_CONFIG) --pgxs)" || { echo "$(PG_CONFIG) names no PGXS" >&2; exit 1; }
	@$(MAKE) $@
clean:
	rm -rf build
endif

include scripts/tasks.mk

# $(call remember,text) keeps text in the target, whose date then tells when it last changed.
remember = @mkdir -p $(@D); echo '$(1)' | cmp -s - $@ || echo '$(1)' >$@

.DELETE_ON_ERROR:
.PHONY: FORCE installcheck

$(OBJDIR)/%.o: %.c $(OBJDIR)/flags | $(GENERATED_HEADERS) build/fallback/xlocale.h
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(FILE_CFLAGS) $(CPPFLAGS) -MMD -MP -c -o $@ $<

$(OBJDIR)/storage/%.o: FILE_CFLAGS = -fvisibility=hidden -ftree-vectorize
$(OBJDIR)/build/gen/%.o: FILE_CFLAGS = -iquote $(<D:build/gen/%=%)

$(OBJDIR)/flags: FORCE
	$(call remember,$(CC) $(VERSION) $(includedir_server) $(PG_CFLAGS) $(COPT))

# A server built on an old glibc, as conda-forge's are, includes a header that glibc has since dropped.
build/fallback/xlocale.h:
	$(call remember,#include <locale.h>)

$(shlib): build/objects
build/objects: FORCE
	$(call remember,$(OBJS))

build/gen/%.c build/gen/%.h: %.y
	@mkdir -p $(@D)
	bison -Wall $(if $(WERROR),-Werror) --defines=build/gen/$*.h -o build/gen/$*.c $<

build/gen/%.c build/gen/%.h: %.l
	@mkdir -p $(@D)
	flex --header-file=build/gen/$*.h -o build/gen/$*.c $<

$(INSTALL_SQL): $(SCRIPT_PARTS) build/script-parts
	awk 'FNR == 1 && NR > 1 { print "" } { print }' $(SCRIPT_PARTS) >$@

$(UPDATE_SQL): scripts/update-script.awk $(BEFORE_UPDATE) $(RELEASED_SQL) $(INSTALL_SQL) $(AFTER_UPDATE)
	awk -f $< role=before $(BEFORE_UPDATE) role=old $(RELEASED_SQL) role=new $(INSTALL_SQL) \
	    role=after $(AFTER_UPDATE) >$@

build/script-parts: FORCE
	$(call remember,$(SCRIPT_PARTS) $(BEFORE_UPDATE) $(AFTER_UPDATE))

# Each file gets a new database, so that none depends on what another left behind.
CHECK_OPTS = --load-extension=$(EXTENSION) --encoding=UTF8 --no-locale
REGRESS_FILES = $(sort $(basename $(notdir $(wildcard sql/*.sql))))
ISOLATION_FILES = $(sort $(basename $(notdir $(wildcard test/isolation/specs/*.spec))))

ifdef PGXS
installcheck:
	@set -e; for name in $(REGRESS_FILES); do \
	    $(pg_regress_installcheck) $(CHECK_OPTS) --dbname=$(CONTRIB_TESTDB) $$name; \
	done
	@set -e; for name in $(ISOLATION_FILES); do \
	    $(pg_isolation_regress_installcheck) $(CHECK_OPTS) --dbname=$(ISOLATION_TESTDB) \
	        --inputdir=test/isolation $$name; \
	done
endif

-include $(OBJS:.o=.d)
