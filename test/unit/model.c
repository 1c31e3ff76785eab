/*
 * model.c
 *	  The oracle of the engine's tests.
 */
#include "model.h"

#include <stdlib.h>

#include "storage/record/range.h"

#define START_OF_TIME 1000

/* ---- Keys and records ---- */

static int
compare_keys(const void *a, const void *b)
{
	return lsm_compare(((const ModelKey *) a)->bytes, ((const ModelKey *) b)->bytes);
}

/* Some tokens collide, and some partitions end in 0xff or lie at the ends of the ring. */
static void
draw_partition(LsmBuffer *key, int serial)
{
	uint64_t token = key->len > 0 && one_in(8) ? lsm_load64(key->data) : random_word();

	key->len = 0;
	lsm_put64(key, one_in(12) ? 0 : one_in(12) ? UINT64_MAX : token);
	lsm_put16(key, (uint16_t) ~serial);
}

/* Some keys are prefixes of others, and some differ only past the prefix that summaries keep. */
static void
draw_clustering(LsmBuffer *key, int serial, int stem)
{
	for (int i = 0; i < stem; i++)
		lsm_put_byte(key, 0x80);
	lsm_put_byte(key, (uint8_t) (serial / 2 >> 8));
	lsm_put_byte(key, (uint8_t) (serial / 2));
	for (int i = serial % 2 ? random_between(1, one_in(50) ? 3000 : 12) : 0; i > 0; i--)
		lsm_put_byte(key, (uint8_t) (one_in(2) ? 0 : random_word()));
}

static void
draw_keys(Model *model, int most_keys)
{
	int npartitions = one_in(4) ? random_between(1, 3) : random_between(1, most_keys / 2);
	int stem = one_in(4) ? 15 : random_below(4);
	LsmBuffer key = {.arena = model->arena};

	model->keys = lsm_env_alloc(model->arena, (size_t) most_keys * sizeof(ModelKey));
	for (int partition = 0; partition < npartitions; partition++)
	{
		draw_partition(&key, partition);

		size_t partition_len = key.len;

		for (int i = random_below(2); i < most_keys / npartitions; i++)
		{
			key.len = partition_len;
			if (i > 0)
				draw_clustering(&key, i - 1, stem);
			model->keys[model->nkeys++] = (ModelKey){
				{memcpy(lsm_env_alloc(model->arena, key.len), key.data, key.len), key.len},
				(uint32_t) partition_len,
				NULL};
		}
	}
	qsort(model->keys, (size_t) model->nkeys, sizeof(ModelKey), compare_keys);
}

void
model_init(Model *model, int most_keys, int most_padding)
{
	*model = (Model){.arena = fake_arena(), .clock = START_OF_TIME};
	model->shape.nlanes = random_below(3);
	for (int i = 0; i < model->shape.nlanes; i++)
		model->shape.widths[i] = (uint8_t) (1 << random_below(3));
	draw_keys(model, most_keys);
	for (int i = 0; i < MODEL_COLUMNS; i++)
	{
		model->values[i] = random_series(i == 0 ? LSM_CELL_NULL : LSM_CELL_INT + i % 3);
		if (model->values[i].style == 4)
			model->values[i].style = 5;
	}
	model->lifetime = one_in(3) ? 0 : random_between(2, 200);
	model->all_expire = one_in(3);
	model->padding = random_between(1, most_padding);
}

static int64_t
draw_expiry(const Model *model)
{
	if (model->lifetime == 0 || (!model->all_expire && one_in(2)))
		return LSM_NEVER;
	return model->clock + (model->all_expire ? model->lifetime : random_below(model->lifetime));
}

static void
draw_padding(const Model *model, LsmArena *arena, LsmCell *cell)
{
	int most = model->padding > 500 && one_in(100) ? 70000 : model->padding;
	size_t len = (size_t) random_below(most);
	uint8_t *bytes = lsm_env_alloc(arena, len);

	random_fill(bytes, len);
	cell->kind = LSM_CELL_BYTES;
	cell->bytes = bytes;
	cell->len = (uint32_t) len;
}

LsmRecord
model_record(Model *model, LsmArena *arena, int key, LsmKind kind)
{
	LsmRecord record = {.key = model->keys[key].bytes,
						.partition_len = model->keys[key].partition_len,
						.kind = kind,
						.time = model->clock,
						.expiry = kind == LSM_PUT ? draw_expiry(model) : LSM_NEVER,
						.cells = lsm_env_alloc(arena, MODEL_COLUMNS * sizeof(LsmCell))};

	for (int i = 0; i < (kind == LSM_PUT ? MODEL_COLUMNS : kind == LSM_DELETE); i++)
	{
		if (one_in(8))
			continue;

		LsmCell *cell = &record.cells[record.ncells++];

		*cell = (LsmCell){.column = (uint16_t) i, .kind = LSM_CELL_NULL, .dated = one_in(30)};
		cell->time = record.time + (cell->dated ? random_between(-50, 50) : 0);
		cell->expiry = kind == LSM_PUT && one_in(10) ? draw_expiry(model) : record.expiry;
		if (i == MODEL_COLUMNS - 1)
			draw_padding(model, arena, cell);
		else if (!one_in(10))
			series_cell(&model->values[i], arena, cell);
	}
	return record;
}

void
model_add(Model *model, int key, const LsmRecord *record)
{
	Version *version = lsm_env_alloc(model->arena, sizeof(*version));

	version->record = lsm_record_copy(model->arena, record);
	version->ranged = false;
	version->older = model->keys[key].newest;
	model->keys[key].newest = version;
}

/* ---- Visibility ---- */

static bool
view_sees(const LsmView *base, LsmXid xid, uint32_t cid)
{
	const View *view = (const View *) base;
	const FakeXid *writer = fake_xid(xid);

	if (writer->top == view->own)
		return writer->status != LSM_XID_ABORTED && cid < view->cid;
	return writer->status == LSM_XID_COMMITTED && writer->commit <= view->commits;
}

View
model_view(const Model *model, uint32_t cid)
{
	return (View){{view_sees, fake_xmin(), model->clock}, fake_commits, fake_process->xid, cid};
}

static bool
is_write(const LsmRecord *record)
{
	return record->kind <= LSM_DELETE && fake_xid(record->xid)->status != LSM_XID_ABORTED;
}

static const Version *
first_write(const Version *version)
{
	while (version != NULL && !is_write(version->record))
		version = version->older;
	return version;
}

const Version *
model_newest(const ModelKey *key)
{
	return first_write(key->newest);
}

static const Version *
visible_version(const ModelKey *key, const LsmView *view)
{
	const Version *version = model_newest(key);

	while (version != NULL && !view_sees(view, version->record->xid, version->record->cid))
		version = first_write(version->older);
	return version;
}

const LsmRecord *
model_visible(const ModelKey *key, const View *view)
{
	const Version *version = visible_version(key, &view->base);

	return version != NULL ? version->record : NULL;
}

static bool
is_dead(const LsmRecord *record, int64_t now)
{
	return record->kind == LSM_DELETE || record->expiry <= now;
}

static bool
may_be_purged(const Model *model, const LsmRecord *record)
{
	return record->xid < model->purged_xmin && is_dead(record, model->purged_time);
}

/* ---- Guards ---- */

bool
model_is_held(const ModelKey *key, LsmKind kind)
{
	for (const Version *version = key->newest; version != NULL; version = version->older)
	{
		const FakeXid *writer = fake_xid(version->record->xid);

		if (writer->status == LSM_XID_OPEN && writer->top != fake_process->xid &&
			(kind != LSM_SHARE || version->record->kind != LSM_SHARE))
			return true;
	}
	return false;
}

static bool
has_rival(const LsmRecord *record, int64_t time, bool dated, bool even_dropped)
{
	for (int i = 0; i < record->ncells; i++)
		if ((dated ? record->cells[i].time >= time
				   : record->cells[i].dated && record->cells[i].time > time) &&
			(even_dropped || record->cells[i].column != DROPPED_COLUMN))
			return true;
	return false;
}

void
model_check_passed(const Model *model, const ModelKey *key, const LsmGuard *guard,
				   const LsmRecord *record)
{
	const Version *version = model_newest(key);

	CHECK(!model_is_held(key, record->kind));
	if (version == NULL)
		return;

	const LsmRecord *newest = version->record;

	/* To delete a range again need not count as a change. */
	for (const Version *change = version;
		 guard->unchanged && !view_sees(guard->view, change->record->xid, change->record->cid);
		 change = first_write(change->older))
		CHECK(change->ranged && first_write(change->older) != NULL &&
			  first_write(change->older)->ranged);
	if (may_be_purged(model, newest))
		return;
	CHECK(!guard->unused);
	if (guard->undated && record->kind <= LSM_DELETE)
		CHECK(!has_rival(newest, record->time, guard->dated, false));
}

void
model_delete_in_range(Model *model, int key, const LsmRangeDelete *deletion, const LsmGuard *guard,
					  bool outlived)
{
	ModelKey *deleted = &model->keys[key];
	const Version *old = model_newest(deleted);
	LsmRecord blank = {.key = deleted->bytes, .partition_len = deleted->partition_len};
	LsmCell cell;
	LsmRecord tombstone = lsm_cover_tombstone(&(LsmCover){.deletion = *deletion}, &blank, &cell);

	model_check_passed(model, deleted, guard, &tombstone);
	if (old != NULL && !old->ranged && !may_be_purged(model, old->record))
		CHECK(outlived ||
			  !has_rival(old->record, deletion->time + deletion->dated, deletion->dated, false));
	model_add(model, key, &tombstone);
	deleted->newest->ranged = true;
}

/* A refusal only sends the host the slow way, so an older version may be the reason. */
bool
model_may_refuse(const ModelKey *key, const LsmGuard *guard, const LsmRecord *record,
				 LsmVerdict verdict)
{
	for (const Version *version = key->newest; version != NULL; version = version->older)
	{
		const LsmRecord *old = version->record;

		if (!is_write(old))
			continue;
		if (verdict == LSM_CHANGED && guard->unchanged &&
			!view_sees(guard->view, old->xid, old->cid))
			return true;
		if (verdict == LSM_IN_USE &&
			(guard->unused || (guard->undated && has_rival(old, record->time, guard->dated, true))))
			return true;
	}
	return false;
}

/* ---- Reads ---- */

static LsmRecord
without_dropped(const LsmRecord *record, LsmCell *cells)
{
	LsmRecord copy = *record;

	CHECK(record->ncells <= MODEL_COLUMNS + 1);
	copy.cells = cells;
	copy.ncells = 0;
	for (int i = 0; i < record->ncells; i++)
		if (record->cells[i].column != DROPPED_COLUMN &&
			record->cells[i].column != LSM_CELL_DELETED)
			cells[copy.ncells++] = record->cells[i];
	return copy;
}

/* A tombstone must tell the time of every range delete that may still hide a write. */
static void
check_deleted_time(const Model *model, const Version *version, const LsmRecord *found)
{
	for (; version != NULL; version = first_write(version->older))
	{
		if (!version->ranged || may_be_purged(model, version->record))
			continue;
		CHECK(found->ncells > 0);

		const LsmCell *last = &found->cells[found->ncells - 1];

		CHECK(last->column == LSM_CELL_DELETED && last->time >= version->record->time);
	}
}

static void
check_version(const Model *model, const ModelKey *key, const LsmScanOptions *options,
			  const LsmRecord *found)
{
	int64_t now = options->view->now;
	const Version *version = visible_version(key, options->view);
	const LsmRecord *visible = version != NULL ? version->record : NULL;

	if (visible == NULL || (is_dead(visible, now) && !options->with_dead))
	{
		CHECK(found == NULL);
		return;
	}
	if (found == NULL)
	{
		CHECK(may_be_purged(model, visible));
		return;
	}
	CHECK(lsm_equal(found->key, key->bytes) && found->partition_len == key->partition_len);
	if (version->ranged || (found->kind == LSM_DELETE && may_be_purged(model, visible)))
	{
		/* An expired row may have become a tombstone, and an older range's may stand for either. */
		CHECK(found->kind == LSM_DELETE);
		return;
	}
	if (found->xid == LSM_FROZEN)
		CHECK(visible->xid < model->purged_xmin);
	else
		CHECK(found->xid == visible->xid && found->cid == visible->cid);
	CHECK(found->kind == visible->kind);

	/* An expired row may have lost what it borrowed. */
	if (visible->expiry <= model->purged_time)
		return;

	LsmCell cells[2][MODEL_COLUMNS + 1];
	LsmRecord actual = without_dropped(found, cells[0]);
	LsmRecord expected = without_dropped(visible, cells[1]);

	for (int i = 0; i < expected.ncells; i++)
		if (expected.cells[i].expiry <= now)
			expected.cells[i].kind = LSM_CELL_NULL;
	CHECK(actual.expiry == expected.expiry);
	check_cells(&actual, &expected, options->projection);
}

void
model_check_read(const Model *model, const ModelKey *key, const LsmScanOptions *options,
				 const LsmRecord *found)
{
	check_version(model, key, options, found);
	if (found != NULL && found->kind == LSM_DELETE && options->projection.columns == NULL)
		check_deleted_time(model, visible_version(key, options->view), found);
}

void
model_check_scanned(const Model *model, const ModelKey *key, const LsmScanOptions *options,
					const LsmRecord *found)
{
	const Version *version = visible_version(key, options->view);

	if (found != NULL || version == NULL || !version->ranged)
		check_version(model, key, options, found);
}
