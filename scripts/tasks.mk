# What a developer or a newcomer runs. None of it installs the extension or
# touches an existing cluster, and all of it starts without PostgreSQL present.

# The slowest come first, so that the cores finish together.
SUITES = tap unit clients examples regress isolation docs

.PHONY: demo psql cql start stop test $(SUITES:%=test-%) test-versions test-package accept fuzz soak \
	test-cassandra test-drivers lint lint-tidy format bench bench-cassandra dist deb check-meta

demo:
	@scripts/with-cluster psql -X -q -v ON_ERROR_STOP=1 -P pager=off -f examples/demo.sql

psql:
	@scripts/with-cluster psql

cql:
	@scripts/with-cluster scripts/cql-prompt

start stop:
	@scripts/scratch-cluster $@

test:
	@scripts/test $(SUITES)

$(SUITES:%=test-%): test-%:
	@scripts/test $*

test-versions test-package lint:
	@scripts/$@

test-cassandra:
	@test/cassandra/run

test-drivers:
	@test/drivers/run

accept:
	@scripts/accept $(TESTS)

format:
	@scripts/format

soak:
	@TIME_LIMIT=0 KILLS=$(or $(KILLS),500) TESTS=soak scripts/test tap
	@grep -h '^# \(killed\|transfers\)' -r build/results/tap/soak

bench:
	@scripts/require bench
	@scripts/with-cluster python3 -m bench $(if $(SCALE),--scale $(SCALE)) $(BENCH_OPTS) $(WORKLOADS)

bench-cassandra:
	@scripts/require bench
	@scripts/with-cluster python3 -m bench.cassandra $(if $(SCALE),--scale $(SCALE)) $(BENCH_OPTS)

dist:
	git archive --format=zip --prefix=$(EXTENSION)-$(EXTVERSION)/ -o $(EXTENSION)-$(EXTVERSION).zip HEAD

deb:
	@scripts/build-deb

# PGXN's own validator, which takes minutes to build.
check-meta: build/tools/bin/pgxn_meta
	$< META.json

build/tools/bin/pgxn_meta:
	cargo install --debug --root build/tools pgxn_meta

# The unit tests and fuzzers link the engine and their helpers with no server.
STANDALONE_CFLAGS = -std=gnu11 -D_GNU_SOURCE -g -O1 -fno-omit-frame-pointer $(WARNINGS) $(SANITIZERS) \
	$(INCLUDES) -Itest/unit
UNIT_LIBRARY = $(ENGINE_SOURCES) $(filter-out %_test.c,$(wildcard test/unit/*.c))
FUZZ_LIBRARY = $(UNIT_LIBRARY) $(filter-out %_fuzz.c,$(wildcard test/fuzz/*.c))
FUZZ_CC = clang

build/unit/%.o: %.c | $(GENERATED_HEADERS)
	@mkdir -p $(@D)
	$(CC) $(STANDALONE_CFLAGS) -MMD -MP -c -o $@ $<

build/unit/%_test: build/unit/test/unit/%_test.o $(UNIT_LIBRARY:%.c=build/unit/%.o)
	$(CC) $(SANITIZERS) -o $@ $^ -llz4 -lm

build/fuzz/%.o: %.c | $(GENERATED_HEADERS)
	@mkdir -p $(@D)
	$(FUZZ_CC) $(STANDALONE_CFLAGS) -fsanitize=fuzzer-no-link -MMD -MP -c -o $@ $<

build/fuzz/%_fuzz: build/fuzz/test/fuzz/%_fuzz.o $(FUZZ_LIBRARY:%.c=build/fuzz/%.o)
	$(FUZZ_CC) $(SANITIZERS) -fsanitize=fuzzer -o $@ $^ -llz4 -lm

CQL_PARSER = $(addprefix src/cql/parse/,ast fault keywords parser) $(addprefix build/gen/src/cql/parse/,grammar scanner)
-include $(CQL_PARSER:%=build/fuzz/%.d)
build/fuzz/cql_fuzz: build/fuzz/test/fuzz/cql_fuzz.o $(CQL_PARSER:%=build/fuzz/%.o)
	$(FUZZ_CC) $(SANITIZERS) -fsanitize=fuzzer -o $@ $^

build/unit/address_test: build/unit/src/wire/protocol/address.o
build/fuzz/frame_fuzz: build/fuzz/src/wire/protocol/message.o
-include $(wildcard build/*/src/wire/protocol/*.d build/fuzz/src/cql/types/*.d)

VALUE_FUZZ = build/fuzz/test/fuzz/value_fuzz.o build/fuzz/src/cql/types/binary.o
$(VALUE_FUZZ) tidy/test/fuzz/value_fuzz.c: STANDALONE_CFLAGS += -isystem $(includedir_server) -idirafter build/fallback
$(VALUE_FUZZ): | build/fallback/xlocale.h
build/fuzz/value_fuzz: $(VALUE_FUZZ)
	$(FUZZ_CC) $(SANITIZERS) -fsanitize=fuzzer -o $@ $^ -L$(pkglibdir) -L$(libdir) -lpgcommon -lpgport

fuzz:
	@scripts/fuzz $(TESTS)

# clang-tidy, a target a file: tidy/storage/db/scan.c.
TIDY = clang-tidy --quiet $(@:tidy/%=%) -- -fno-caret-diagnostics
TIDY_GLUE = $(addprefix tidy/,$(GLUE_SOURCES))
TIDY_STANDALONE = $(addprefix tidy/,$(ENGINE_SOURCES) $(wildcard test/unit/*.c test/fuzz/*.c))

lint-tidy: $(TIDY_GLUE) $(TIDY_STANDALONE)

$(TIDY_GLUE): | $(GENERATED_HEADERS) build/fallback/xlocale.h
	@$(TIDY) -std=gnu11 $(CPPFLAGS)

$(TIDY_STANDALONE): | $(GENERATED_HEADERS)
	@$(TIDY) $(STANDALONE_CFLAGS)

-include $(wildcard $(foreach kind,unit fuzz,build/$(kind)/storage/*/*.d build/$(kind)/test/*/*.d))
