/*
 * records.c
 *	  Random records, comparing them, and runs of them in memory.
 */
#include "records.h"

#include <math.h>

#define MAX_COLUMNS 24
#define NSTYLES 8

/* ---- Series ---- */

Series
random_series(LsmCellKind kind)
{
	Series series = {.kind = kind, .style = random_below(NSTYLES), .bits = random_between(1, 64)};

	series.scale = one_in(2) ? 1 : random_word() >> random_below(64);
	series.latest = random_word() >> random_below(64);
	return series;
}

static uint64_t
next_integer(Series *series)
{
	static const int64_t extremes[] = {INT64_MIN, INT64_MIN + 1, -1, 0, 1, INT64_MAX};
	uint64_t noise = (random_word() >> (64 - series->bits)) * series->scale;

	switch (series->style)
	{
		case 0:
			return series->latest;
		case 1:
			return series->latest + noise;
		case 2:
			return series->latest += series->scale;
		case 3:
			return series->latest -= noise;
		case 4:
			return series->latest += one_in(40) ? random_word() : 0;
		case 5:
			return one_in(100) ? noise : series->latest;
		case 6:
			return (uint64_t) extremes[random_below(LENGTH(extremes))];
		default:
			return series->latest += (uint64_t) random_between(-3, 3);
	}
}

static double
next_double(Series *series)
{
	static const double oddities[] = {NAN,	  INFINITY, -INFINITY, -0.0,
									  5e-324, 1e300,	1e13,	   0.1 + 0.2};
	double decimal = random_between(-100000, 100000) / pow(10, series->bits % 15);

	if (series->style == 0 || (series->style % 2 == 1 && one_in(30)))
		return oddities[random_below(LENGTH(oddities))];
	if (series->style <= 3)
		return decimal;
	return series->style <= 5 ? (float) decimal : decimal * M_PI;
}

static uint64_t
series_word(Series *series)
{
	if (series->kind == LSM_CELL_INT || series->bits > 60)
		return next_integer(series);

	double value = next_double(series);
	uint64_t bits;

	memcpy(&bits, &value, sizeof(bits));
	return bits;
}

/* Words drawn from so many, the first ones most often. */
static void
put_words(LsmBuffer *text, int count, int vocabulary)
{
	for (int i = 0; i < count; i++)
	{
		uint32_t rank = (uint32_t) random_below(1 + random_below(vocabulary));

		for (uint32_t letters = (rank + 1) * 2654435761U >> rank % 24; letters > 0; letters /= 26)
			lsm_put_byte(text, (uint8_t) ('a' + letters % 26));
		lsm_put_byte(text, ' ');
	}
}

static void
put_noise(LsmBuffer *text, size_t len)
{
	random_fill(lsm_buffer_reserve(text, len), len);
	text->len += len;
}

LsmSlice
series_bytes(Series *series, LsmArena *arena)
{
	LsmBuffer text = {.arena = arena};

	lsm_buffer_reserve(&text, 1);
	if (series->style == 1)
		put_noise(&text, (size_t) series->bits % 18);
	else if (series->style == 2)
		put_noise(&text, (size_t) random_below(series->bits + 1));
	else if (series->style == 3)
		put_words(&text, 1, series->bits);
	else if (series->style == 4)
		put_words(&text, one_in(400) ? 12000 : random_below(3), 50);
	else if (series->style > 4)
		put_words(&text, random_below(15), series->bits * 30);
	if (series->style == 7 && one_in(10))
		put_noise(&text, (size_t) random_below(20));
	return lsm_buffer_slice(&text);
}

void
series_cell(Series *series, LsmArena *arena, LsmCell *cell)
{
	cell->kind = (uint8_t) series->kind;
	cell->len = 0;
	cell->word = 0;
	if (series->kind == LSM_CELL_BYTES)
	{
		LsmSlice bytes = series_bytes(series, arena);

		cell->bytes = bytes.data;
		cell->len = (uint32_t) bytes.len;
	}
	else if (series->kind != LSM_CELL_NULL)
		cell->word = (int64_t) series_word(series);
}

/* ---- Records ---- */

typedef struct ColumnHabits
{
	uint16_t column;
	Series values;
	int absent; /* each of these is a chance in a thousand */
	int null;
	int dated;
	int own_time;
	int own_expiry;
} ColumnHabits;

typedef struct Habits
{
	int ncolumns;
	ColumnHabits columns[MAX_COLUMNS];
	Series xids, cids, times, expiries;
	int odd_kind;
	int new_partition;
	int same_token;
	int same_key;
	int bare;
	int partition_padding;
	Series tails;
} Habits;

static int
random_odds(void)
{
	static const int odds[] = {0, 0, 0, 0, 0, 2, 50, 500, 998, 1000};

	return odds[random_below(LENGTH(odds))];
}

static bool
happens(int odds)
{
	return random_below(1000) < odds;
}

static Series
random_values(void)
{
	return random_series((LsmCellKind) random_between(LSM_CELL_NULL, LSM_CELL_BYTES));
}

static void
draw_habits(Habits *habits)
{
	static const int partitionings[] = {0, 1, 10, 200, 1000};
	int column = 0;

	habits->ncolumns = one_in(6) ? random_below(MAX_COLUMNS) : random_between(1, 4);
	for (int i = 0; i < habits->ncolumns; i++)
	{
		ColumnHabits *habit = &habits->columns[i];

		habit->column = (uint16_t) column;
		habit->values = random_values();
		habit->absent = random_odds();
		habit->null = random_odds();
		habit->dated = random_odds();
		habit->own_time = random_odds();
		habit->own_expiry = random_odds();
		column += one_in(5) ? random_between(1, 2500) : 1;
	}
	habits->xids = random_series(LSM_CELL_INT);
	habits->cids = random_series(LSM_CELL_INT);
	habits->times = random_series(LSM_CELL_INT);
	habits->expiries = random_series(LSM_CELL_INT);
	habits->tails = random_series(LSM_CELL_BYTES);
	if (one_in(2) || habits->tails.style == 4)
		habits->tails.style = 0;
	habits->odd_kind = random_odds();
	habits->new_partition = partitionings[random_below(LENGTH(partitionings))];
	habits->same_token = random_odds();
	habits->same_key = random_odds();
	habits->bare = random_odds();
	habits->partition_padding = one_in(12) ? 1200 : random_below(12);
}

static void
draw_cells(Habits *habits, LsmArena *arena, LsmRecord *record)
{
	record->cells = lsm_env_alloc(arena, (size_t) habits->ncolumns * sizeof(LsmCell));
	record->ncells = 0;
	for (int i = 0; i < habits->ncolumns; i++)
	{
		ColumnHabits *habit = &habits->columns[i];

		if (happens(habit->absent))
			continue;
		if (one_in(3000))
			habit->values = random_values();

		LsmCell *cell = &record->cells[record->ncells++];

		*cell = (LsmCell){.column = habit->column, .kind = LSM_CELL_NULL};
		cell->dated = happens(habit->dated);
		cell->time = happens(habit->own_time) ? (int64_t) random_word() : record->time;
		cell->expiry = happens(habit->own_expiry) ? random_below(1000) : record->expiry;
		if (!happens(habit->null))
			series_cell(&habit->values, arena, cell);
	}
}

/* A token, and a partition key that starts with a serial number. */
static void
draw_partition(const Habits *habits, LsmBuffer *key, uint32_t serial)
{
	uint64_t token = key->len > 0 ? lsm_load_be64(key->data) : 0;

	if (!happens(habits->same_token))
		token += random_word() % ((UINT64_MAX - token) / 64 + 1);
	key->len = 0;
	lsm_put64(key, __builtin_bswap64(token));
	lsm_put32(key, __builtin_bswap32(serial));
	if (habits->partition_padding > 6)
		put_noise(key, (size_t) random_below(habits->partition_padding));
}

/* Adds to the clustering key as a big-endian number, which leaves small steps in its lanes. */
static void
draw_clustering(Habits *habits, LsmArena *arena, uint8_t *counter, size_t len, LsmBuffer *key)
{
	size_t at = one_in(50) && len > 4 ? (size_t) random_between(4, (int) len) : len;

	for (int carry = habits->bare % 4 ? random_between(1, 200) : 6; at-- > 0 && carry > 0;)
	{
		carry += counter[at];
		counter[at] = (uint8_t) carry;
		carry >>= 8;
	}

	LsmSlice tail = series_bytes(&habits->tails, arena);

	lsm_put_bytes(key, counter, len);
	lsm_put_bytes(key, tail.data, tail.len);
}

RecordList
random_records(LsmArena *arena, int count)
{
	RecordList list = {.count = count, .shape.nlanes = one_in(8) ? LSM_MAX_LANES : random_below(3)};
	Habits habits;
	LsmBuffer key = {.arena = arena};
	uint8_t counter[LSM_MAX_LANES * 8];
	size_t counter_len = 0;
	size_t partition_len = 0;

	draw_habits(&habits);
	for (int i = 0; i < list.shape.nlanes; i++)
		counter_len += list.shape.widths[i] = (uint8_t) (1 << random_below(4));
	counter_len = LSM_MAX(4, one_in(10) ? counter_len / 2 : counter_len);

	list.records = lsm_env_alloc(arena, (size_t) count * sizeof(LsmRecord));
	for (int i = 0; i < count; i++)
	{
		if (i == 0 || !happens(habits.same_key))
		{
			bool fresh = i == 0 || happens(habits.new_partition);

			if (fresh)
			{
				draw_partition(&habits, &key, (uint32_t) i);
				partition_len = key.len;
				random_fill(counter, counter_len);
				counter[0] = counter[0] % 2 ? 0x7f : counter[0] % 0xf0;
			}
			key.len = partition_len;
			if (!fresh || !happens(habits.bare))
				draw_clustering(&habits, arena, counter, counter_len, &key);
		}

		LsmRecord *record = &list.records[i];

		record->key = lsm_slice(memcpy(lsm_env_alloc(arena, key.len), key.data, key.len), key.len);
		record->partition_len = (uint32_t) partition_len;
		record->kind = happens(habits.odd_kind) ? random_below(LSM_SHARE + 1) : LSM_PUT;
		record->xid = series_word(&habits.xids);
		record->cid = (uint32_t) series_word(&habits.cids);
		record->time = (int64_t) series_word(&habits.times);
		record->expiry = (int64_t) series_word(&habits.expiries);
		draw_cells(&habits, arena, record);
		CHECK(i == 0 || lsm_compare(record[-1].key, record->key) <= 0);
	}
	return list;
}

RecordList
random_texts(LsmArena *arena, int count)
{
	RecordList list = random_records(arena, count);
	Series text = {
		.kind = LSM_CELL_BYTES, .style = random_between(5, 7), .bits = random_between(20, 64)};

	for (int i = 0; i < count; i++)
	{
		LsmRecord *record = &list.records[i];

		if (i > count * 4 / 5 && one_in(2000))
			text = random_series(LSM_CELL_BYTES);
		record->ncells = 1;
		record->cells = lsm_alloc_zero(arena, sizeof(LsmCell));
		series_cell(&text, arena, record->cells);
	}
	return list;
}

/* ---- Comparing ---- */

static void
check_value(const LsmCell *found, const LsmCell *expected)
{
	CHECK(found->kind == expected->kind);
	CHECK(found->expiry == expected->expiry);
	if (found->kind == LSM_CELL_BYTES)
		CHECK(found->len == expected->len &&
			  (found->len == 0 || memcmp(found->bytes, expected->bytes, found->len) == 0));
	else if (found->kind != LSM_CELL_NULL)
		CHECK(found->word == expected->word);
}

void
check_cells(const LsmRecord *found, const LsmRecord *expected, LsmProjection projection)
{
	bool complete = projection.columns == NULL;
	int at = 0;

	CHECK(found->time == expected->time);
	CHECK(found->ncells == (complete ? expected->ncells : projection.ncolumns));
	for (int i = 0; i < found->ncells; i++)
	{
		const LsmCell *cell = &found->cells[i];

		CHECK(cell->column == (complete ? expected->cells[i].column : projection.columns[i]));
		while (at < expected->ncells && expected->cells[at].column < cell->column)
			at++;
		if (at == expected->ncells || expected->cells[at].column != cell->column)
			CHECK(cell->kind == LSM_CELL_ABSENT);
		else
			check_value(cell, &expected->cells[at]);
		if (complete)
			CHECK(cell->time == expected->cells[i].time && cell->dated == expected->cells[i].dated);
	}
}

/* ---- Runs in memory ---- */

static LsmStatus
run_write(LsmSink *sink, const uint8_t *data, size_t len)
{
	MemoryRun *run = (MemoryRun *) ((char *) sink - offsetof(MemoryRun, sink));

	lsm_put_bytes(&run->bytes, data, len);
	return LSM_OK;
}

static LsmStatus
run_read(LsmSource *source, uint64_t offset, size_t len, uint8_t *to)
{
	MemoryRun *run = (MemoryRun *) source;

	if (offset < run->origin)
		return source->damaged(source, offset, "the front is gone");
	offset -= run->origin;
	CHECK(offset >= run->floor && offset <= run->bytes.len && len <= run->bytes.len - offset);
	memcpy(to, run->bytes.data + offset, len);
	return LSM_OK;
}

static LsmStatus
run_damaged(LsmSource *source, uint64_t offset, const char *what)
{
	((MemoryRun *) source)->complaints++;
	return LSM_CORRUPT;
}

MemoryRun *
memory_run(LsmArena *arena)
{
	MemoryRun *run = lsm_env_alloc(arena, sizeof(*run));

	*run = (MemoryRun){.source = {.read = run_read, .damaged = run_damaged},
					   .sink = {run_write},
					   .bytes.arena = arena};
	return run;
}

MemoryRun *
memory_run_of(LsmArena *arena, const RecordList *list)
{
	MemoryRun *run = memory_run(arena);
	LsmArena *scratch = lsm_env_arena(arena);
	LsmRunWriter *writer = lsm_run_writer(scratch, &run->sink, &list->shape);

	for (int i = 0; i < list->count; i++)
		CHECK_OK(lsm_run_add(writer, &list->records[i]));
	CHECK_OK(lsm_run_finish(writer, &run->root));
	CHECK(run->root.size == run->bytes.len);
	lsm_env_arena_destroy(scratch);
	return run;
}

void
check_form(const LsmRecord *record)
{
	CHECK(record->partition_len >= LSM_TOKEN_SIZE && record->partition_len <= record->key.len);
	CHECK(record->key.len <= LSM_MAX_KEY_SIZE && record->kind <= LSM_SHARE);
	CHECK(record->ncells <= LSM_MAX_CELLS);
	lsm_env_crc(record->key.data, record->key.len);
	for (int i = 0; i < record->ncells; i++)
	{
		const LsmCell *cell = &record->cells[i];

		CHECK(cell->kind <= LSM_CELL_BYTES && (i == 0 || cell[-1].column < cell->column));
		if (cell->kind == LSM_CELL_BYTES)
			lsm_env_crc(cell->bytes, cell->len);
	}
}

static LsmStatus
walk(LsmCursor *cursor)
{
	LSM_TRY(cursor->ops->start(cursor));
	while (cursor->valid)
	{
		LSM_TRY(cursor->ops->load(cursor));
		check_form(&cursor->record);
		LSM_TRY(cursor->has_older ? cursor->ops->older(cursor) : cursor->ops->step(cursor));
	}
	return LSM_OK;
}

LsmStatus
walk_run(MemoryRun *run, LsmCursorOptions options)
{
	LsmArena *arena = fake_arena();
	LsmScanStats stats = {0};

	options.stats = &stats;

	LsmStatus status = walk(lsm_run_cursor(arena, &run->source, &run->root, &options));

	lsm_env_arena_destroy(arena);
	return status;
}
