# What a developer or a newcomer runs. None of it installs the extension or
# touches an existing cluster, and all of it starts without PostgreSQL present.

SUITES = unit tap regress isolation

.PHONY: demo psql start stop test $(SUITES:%=test-%) accept fuzz format

demo:
	@scripts/with-cluster psql -X -q -v ON_ERROR_STOP=1 -P pager=off -f examples/demo.sql

psql:
	@scripts/with-cluster psql

start stop:
	@scripts/scratch-cluster $@

test:
	@scripts/test $(SUITES)

$(SUITES:%=test-%): test-%:
	@scripts/test $*

accept:
	@scripts/accept $(TESTS)

format:
	@scripts/format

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

fuzz:
	@scripts/fuzz $(TESTS)

-include $(wildcard $(foreach kind,unit fuzz,build/$(kind)/storage/*.d build/$(kind)/test/*/*.d))
