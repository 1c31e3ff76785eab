/*
 * run_test.c
 *	  Runs give back the records that they were given, and survive any damage.
 */
#include "records.h"

#define MAX_PROJECTED 6

typedef struct Trial
{
	LsmArena *arena;
	RecordList list;
	MemoryRun *run;
	LsmScanStats stats;
	LsmCursorOptions options;
	uint16_t columns[MAX_PROJECTED];
} Trial;

static Trial
start_trial(RecordList (*draw)(LsmArena *arena, int count), int count)
{
	Trial trial = {.arena = fake_arena()};

	trial.list = draw(trial.arena, count);
	trial.run = memory_run_of(trial.arena, &trial.list);
	return trial;
}

static int
first_at_least(const RecordList *list, LsmSlice key)
{
	int low = 0;

	for (int high = list->count; low < high;)
		if (lsm_compare(list->records[(low + high) / 2].key, key) < 0)
			low = (low + high) / 2 + 1;
		else
			high = (low + high) / 2;
	return low;
}

static bool
has_older(const RecordList *list, int i)
{
	return i + 1 < list->count && lsm_equal(list->records[i].key, list->records[i + 1].key);
}

/* A key of the run, a prefix of one, or a neighbour. */
static LsmSlice
random_key(Trial *trial)
{
	const LsmRecord *record = &trial->list.records[random_below(trial->list.count)];
	LsmBuffer key = {.arena = trial->arena};

	lsm_buffer_set(&key, record->key);
	if (one_in(3))
		key.len = one_in(2) ? record->partition_len : (size_t) random_between(1, (int) key.len);
	if (one_in(4))
		key.data[key.len - 1] += one_in(2) ? 1 : -1;
	if (one_in(4))
		lsm_put_byte(&key, one_in(2) ? 0 : 0xff);
	return lsm_buffer_slice(&key);
}

static LsmCursor *
random_cursor(Trial *trial, LsmArena *arena, bool reverse)
{
	LsmCursorOptions *options = &trial->options;

	*options = (LsmCursorOptions){.reverse = reverse, .stats = &trial->stats};
	if (!one_in(4))
		options->lower = random_key(trial);
	if (!one_in(4))
		options->upper = random_key(trial);
	if (one_in(2))
	{
		options->projection.columns = trial->columns;
		for (uint16_t column = 0; column < MAX_PROJECTED; column++)
			if (one_in(2))
				trial->columns[options->projection.ncolumns++] = column;
	}

	/* All that lies before the lower bound has been given away. */
	uint64_t floor;

	trial->run->floor = 0;
	CHECK_OK(lsm_run_offset(arena, &trial->run->source, &trial->run->root, options->lower, &floor));
	trial->run->floor = floor;
	return lsm_run_cursor(arena, &trial->run->source, &trial->run->root, options);
}

/* Checks that the cursor is on record i, and on some of the older versions in turn. */
static void
check_key(const Trial *trial, LsmCursor *cursor, int i)
{
	for (bool to_the_end = one_in(2);; i++)
	{
		const LsmRecord *expected = &trial->list.records[i];
		LsmRecord *found = &cursor->record;

		CHECK(cursor->valid && cursor->has_older == has_older(&trial->list, i));
		CHECK(lsm_equal(found->key, expected->key));
		CHECK(found->partition_len == expected->partition_len && found->kind == expected->kind);
		CHECK(found->xid == expected->xid && found->cid == expected->cid);
		CHECK(found->expiry == expected->expiry);
		if (!one_in(4))
		{
			CHECK_OK(cursor->ops->load(cursor));
			check_cells(found, expected, trial->options.projection);
			memset(found->cells, 0xee, (size_t) found->ncells * sizeof(LsmCell));
		}
		memset(found, 0xee, sizeof(*found));
		if (!cursor->has_older || (!to_the_end && one_in(3)))
			return;
		CHECK_OK(cursor->ops->older(cursor));
	}
}

static int
range_end(const Trial *trial)
{
	LsmSlice upper = trial->options.upper;

	return upper.data != NULL ? first_at_least(&trial->list, upper) : trial->list.count;
}

static void
check_scan(Trial *trial, LsmArena *arena, bool reverse)
{
	LsmCursor *cursor = random_cursor(trial, arena, reverse);
	int start = first_at_least(&trial->list, trial->options.lower);
	int end = range_end(trial);

	CHECK_OK(cursor->ops->start(cursor));
	for (int n = 0; n < end - start; n++)
	{
		int i = reverse ? end - 1 - n : start + n;

		if (i > 0 && has_older(&trial->list, i - 1))
			continue;
		check_key(trial, cursor, i);
		CHECK_OK(cursor->ops->step(cursor));
	}
	CHECK(!cursor->valid);
}

static void
check_seeks(Trial *trial, LsmArena *arena)
{
	LsmCursor *cursor = random_cursor(trial, arena, false);
	int start = first_at_least(&trial->list, trial->options.lower);

	for (int n = 0; n < 20; n++)
	{
		LsmSlice key = random_key(trial);
		int i = LSM_MAX(start, first_at_least(&trial->list, key));

		CHECK_OK(cursor->ops->seek(cursor, key));
		if (cursor->valid && one_in(3))
			CHECK_OK(cursor->ops->seek(cursor, cursor->record.key));
		for (int steps = random_below(4); i < range_end(trial) && steps > 0; steps--)
		{
			check_key(trial, cursor, i);
			while (has_older(&trial->list, i++))
				;
			CHECK_OK(cursor->ops->step(cursor));
		}
		CHECK(cursor->valid == (i < range_end(trial)));
	}
}

static void
check_reads(Trial *trial, int count)
{
	for (int i = 0; i < count; i++)
	{
		LsmArena *arena = fake_arena();

		check_scan(trial, arena, false);
		check_scan(trial, arena, true);
		check_seeks(trial, arena);
		lsm_env_arena_destroy(arena);
	}
	CHECK(trial->run->complaints == 0);
}

static void
test_round_trip(void)
{
	Trial trial = start_trial(random_records, random_between(1, one_in(3) ? 40 : 5000));

	check_reads(&trial, 3);
	lsm_env_arena_destroy(trial.arena);
}

static void
test_symbols(void)
{
	static int rounds, with_table;
	Trial trial = start_trial(random_texts, 12000);
	LsmRunRoot root = trial.run->root;

	check_reads(&trial, 2);
	trial.run->floor = 0;

	/* Keys may make the blocks too short to learn from, but not as a rule. */
	with_table += root.size > root.filter_offset + root.filter_len;
	CHECK(++rounds < 4 || with_table > 0);
	for (uint64_t at = root.index_offset + root.index_len; at < root.filter_offset; at += 3000)
	{
		trial.run->bytes.data[at] ^= 1;
		CHECK(walk_run(trial.run, (LsmCursorOptions){.reverse = true}) == LSM_CORRUPT);
		trial.run->bytes.data[at] ^= 1;
	}
	lsm_env_arena_destroy(trial.arena);
}

static void
test_limits(void)
{
	Trial trial = {.arena = fake_arena(), .list.count = 40};
	size_t big_len = LSM_MAX_RECORD_SIZE - 2 * LSM_MAX_KEY_SIZE;
	uint8_t *big = lsm_alloc_zero(trial.arena, big_len);
	LsmCell *cells = lsm_env_alloc(trial.arena, LSM_MAX_CELLS * sizeof(LsmCell));
	LsmRecord *records = lsm_env_alloc(trial.arena, 40 * sizeof(LsmRecord));

	random_fill(big, 1 << 20);
	for (int i = 0; i < LSM_MAX_CELLS; i++)
		cells[i] = (LsmCell){.column = (uint16_t) (i * 32 + 31), .kind = LSM_CELL_INT, .word = i};
	for (int i = 0; i < trial.list.count; i++)
	{
		uint8_t *key = lsm_env_alloc(trial.arena, LSM_MAX_KEY_SIZE);

		random_fill(key, LSM_MAX_KEY_SIZE);
		key[0] = (uint8_t) i;
		records[i] = (LsmRecord){.key = {key, LSM_MAX_KEY_SIZE},
								 .partition_len = i % 2 ? LSM_MAX_KEY_SIZE : LSM_TOKEN_SIZE,
								 .ncells = i % 3 ? LSM_MAX_CELLS : 0,
								 .cells = cells};
	}
	records[7].ncells = 1;
	records[7].cells = &(LsmCell){.kind = LSM_CELL_BYTES, .bytes = big, .len = (uint32_t) big_len};
	trial.list.records = records;
	trial.run = memory_run_of(trial.arena, &trial.list);
	CHECK(trial.run->root.index_depth > 4);
	CHECK_OK(walk_run(trial.run, (LsmCursorOptions){.reverse = true}));
	check_reads(&trial, 4);
	lsm_env_arena_destroy(trial.arena);
}

static void
test_filter(void)
{
	enum
	{
		COUNT = 20000
	};
	LsmArena *arena = fake_arena();
	MemoryRun *run = memory_run(arena);
	LsmRunWriter *writer = lsm_run_writer(arena, &run->sink, &(LsmShape){0});
	uint64_t spacing = (random_word() >> random_between(16, 62) | 1) * 2;
	uint8_t key[LSM_TOKEN_SIZE];
	int false_positives = 0;
	bool maybe;

	for (uint64_t i = 0; i < COUNT; i++)
	{
		lsm_store_be64(key, i * spacing);
		CHECK_OK(lsm_run_add(writer, &(LsmRecord){.key = {key, 8}, .partition_len = 8}));
	}
	CHECK_OK(lsm_run_finish(writer, &run->root));
	CHECK_OK(lsm_run_check_filter(&run->source, &run->root));
	for (uint64_t i = 0; i < COUNT; i++)
	{
		CHECK_OK(lsm_run_may_hold(&run->source, &run->root, i * spacing, &maybe));
		CHECK(maybe);
		CHECK_OK(lsm_run_may_hold(&run->source, &run->root, i * spacing + 1, &maybe));
		false_positives += maybe;
	}
	CHECK(false_positives < COUNT / 100);
	lsm_env_arena_destroy(arena);
}

static void
test_flipped_bytes(void)
{
	Trial trial = start_trial(random_records, random_between(1, 150));
	MemoryRun *run = trial.run;
	size_t stride = run->bytes.len / 400 + 1;

	for (size_t at = (size_t) random_below((int) stride); at < run->bytes.len; at += stride)
	{
		uint8_t bits = (uint8_t) random_between(1, 255);

		run->bytes.data[at] ^= bits;
		run->complaints = 0;
		CHECK(walk_run(run, (LsmCursorOptions){0}) == LSM_CORRUPT ||
			  lsm_run_check_filter(&run->source, &run->root) == LSM_CORRUPT);
		CHECK(run->complaints == 1);
		run->bytes.data[at] ^= bits;
	}
	lsm_env_arena_destroy(trial.arena);
}

static void
test_unchecked_damage(void)
{
	fake_ignore_checksums = true;

	Trial trial = start_trial(random_records, random_between(1, 300));
	MemoryRun *run = trial.run;

	for (int i = 0; i < 100; i++)
	{
		size_t at = random_word() % (one_in(2) ? LSM_MIN(run->bytes.len, 200) : run->bytes.len);
		uint8_t old = run->bytes.data[at];

		run->bytes.data[at] = (uint8_t) (one_in(2) ? random_word() : old + (one_in(2) ? 1 : -1U));
		run->complaints = 0;

		LsmStatus status = walk_run(run, (LsmCursorOptions){.reverse = one_in(2)});

		CHECK(status == (run->complaints > 0 ? LSM_CORRUPT : LSM_OK));
		run->bytes.data[at] = old;
	}
	lsm_env_arena_destroy(trial.arena);
	fake_ignore_checksums = false;
}

int
main(void)
{
	static const Test tests[] = {
		{"cursors give back what was written", test_round_trip, 120},
		{"text is coded with symbol tables", test_symbols, 5},
		{"the largest keys, cells and records", test_limits, 1},
		{"the filter has no false negatives and few false positives", test_filter, 4},
		{"a flipped byte is reported", test_flipped_bytes, 12},
		{"damage that passes the checksums does no harm", test_unchecked_damage, 40},
	};

	return run_tests(tests, LENGTH(tests));
}
