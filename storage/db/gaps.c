/*
 * gaps.c
 *	  Learning gaps, keeping them true, and leaping them.
 *
 * The gaps are true of the store up to a mark in its newest layer.  A scan brings
 * the mark to the present before it opens a cursor, so its merge shows all that
 * lies before the mark, and whatever is put later is read from the log in time.
 * Rewrites bring no key to life, and a load leaves a run above the mark.
 */
#include "storage/db/gaps.h"

#include "storage/log/log.h"
#include "storage/log/memtable.h"
#include "storage/record/record.h"

#define PARTITION_SLOTS 256

/* Passing a dead key costs about as much as reading this much of the log. */
#define LOG_BYTES_PER_KEY 128

struct LsmGaps
{
	uint64_t incarnation;
	uint64_t layer; /* the mark */
	uint64_t position;
	uint64_t serial; /* changes whenever the mark does */
	LsmBuffer buffer;
	LsmGap *slots[PARTITION_SLOTS + 1]; /* by token, and last the one across partitions */
};

static void
init_gap(LsmGap *gap, LsmArena *arena)
{
	*gap = (LsmGap){.bounds = {{.arena = arena}, {.arena = arena}}, .first = {.arena = arena}};
}

static bool
holds(const LsmGap *gap, LsmSlice key)
{
	return gap != NULL && gap->dead > 0 && lsm_is_below(key, &gap->bounds.upper) &&
		   lsm_compare(key, lsm_buffer_slice(&gap->bounds.lower)) >= 0;
}

static bool
overlaps(const LsmGap *gap, const LsmBounds *range)
{
	return gap != NULL && gap->dead > 0 &&
		   lsm_is_below(lsm_buffer_slice(&gap->bounds.lower), &range->upper) &&
		   lsm_is_below(lsm_buffer_slice(&range->lower), &gap->bounds.upper);
}

static void
set_after(LsmBuffer *bound, LsmSlice key)
{
	lsm_buffer_set(bound, key);
	lsm_put_byte(bound, 0);
}

static void
copy_buffer(LsmBuffer *to, const LsmBuffer *from)
{
	lsm_buffer_set(to, lsm_buffer_slice(from));
}

/* ---- Keeping them true ---- */

/* Keeps the side of a new row on which the dead keys began.  A failure leaves no gap. */
static void
cut(LsmGap *gap, LsmSlice key)
{
	if (!holds(gap, key))
		return;

	uint64_t dead = gap->dead;
	int order = lsm_compare(key, lsm_buffer_slice(&gap->first));

	gap->dead = 0;
	if (order < 0 || (order == 0 && !gap->reverse))
		set_after(&gap->bounds.lower, key);
	else
		lsm_buffer_set(&gap->bounds.upper, key);
	gap->dead = dead;
}

static LsmStatus
read_log(Lsm *db, const LsmLayer *log, uint64_t end)
{
	LsmGaps *gaps = db->gaps;
	LsmLayerSource source = lsm_layer_source(db, log);
	LsmLogReader reader = {.source = &source, .position = gaps->position, .buffer = &gaps->buffer};

	gaps->buffer.len = 0;
	while (gaps->position < end)
	{
		LsmRecord head;
		LsmSlice body;

		LSM_TRY(lsm_log_next_record(&reader, &head, &body));
		if (head.kind == LSM_PUT)
		{
			cut(gaps->slots[lsm_token(&head) % PARTITION_SLOTS], head.key);
			cut(gaps->slots[PARTITION_SLOTS], head.key);
		}
		gaps->position = reader.position;
	}
	return LSM_OK;
}

static uint64_t
length_of(const LsmManifest *manifest, const LsmLayer *layer, uint64_t newest_length)
{
	return layer == manifest->layers ? newest_length : lsm_is_log(layer) ? layer->root.size : 0;
}

/* Whether all that was written since the mark is in logs, and is worth reading. */
static bool
can_follow(const Lsm *db, const LsmLayer *marked, uint64_t newest_length)
{
	const LsmGaps *gaps = db->gaps;
	uint64_t bytes = 0;
	uint64_t dead = LSM_MIN_GAP;

	if (marked == NULL || gaps->incarnation != db->manifest.incarnation)
		return false;
	for (const LsmLayer *layer = db->manifest.layers; layer <= marked; layer++)
	{
		if (layer < marked && !lsm_is_log(layer))
			return false;
		bytes += length_of(&db->manifest, layer, newest_length);
	}
	bytes -= gaps->position;
	for (int i = 0; i <= PARTITION_SLOTS && bytes > dead * LOG_BYTES_PER_KEY; i++)
		dead += gaps->slots[i] != NULL ? gaps->slots[i]->dead : 0;
	return bytes <= dead * LOG_BYTES_PER_KEY;
}

static LsmStatus
move_mark(Lsm *db)
{
	LsmGaps *gaps = db->gaps;
	const LsmManifest *manifest = &db->manifest;
	const LsmLayer *marked = lsm_manifest_find(manifest, gaps->layer);
	LsmMemtableInfo newest = {0};

	if (lsm_is_log(manifest->layers))
		LSM_TRY(lsm_memtable_info(db, manifest->layers, &newest));
	if (!can_follow(db, marked, newest.position))
	{
		for (int i = 0; i <= PARTITION_SLOTS; i++)
			if (gaps->slots[i] != NULL)
				gaps->slots[i]->dead = 0;
		marked = manifest->layers;
		gaps->incarnation = manifest->incarnation;
		gaps->layer = marked->id;
		gaps->position = newest.position;
		gaps->serial++;
	}
	while (marked > manifest->layers || gaps->position < newest.position)
	{
		gaps->serial++;
		LSM_TRY(read_log(db, marked, length_of(manifest, marked, newest.position)));
		if (marked > manifest->layers)
		{
			gaps->layer = (--marked)->id;
			gaps->position = 0;
		}
	}
	return LSM_OK;
}

/* ---- A scan's trail ---- */

void
lsm_trail_init(LsmTrail *trail, Lsm *db, LsmArena *arena, const LsmScanOptions *options,
			   LsmBounds *range)
{
	*trail = (LsmTrail){.db = db, .view = options->view, .range = range};
	init_gap(&trail->walked, arena);
	trail->walked.reverse = options->reverse;
}

static LsmGap **
slot_for(const LsmTrail *trail)
{
	return &trail->db->gaps->slots[trail->in_partition
									   ? lsm_load_be64(trail->range->lower.data) % PARTITION_SLOTS
									   : PARTITION_SLOTS];
}

void
lsm_trail_abandon(LsmTrail *trail)
{
	trail->known = NULL;
	trail->finished = true;
	trail->walked.dead = 0;
}

LsmStatus
lsm_trail_watch(LsmTrail *trail)
{
	Lsm *db = trail->db;

	if (db->gaps == NULL)
	{
		db->gaps = lsm_alloc_zero(db->arena, sizeof(LsmGaps));
		db->gaps->buffer.arena = db->arena;
	}

	LsmGap **slot = slot_for(trail);

	if (*slot == NULL)
	{
		*slot = lsm_env_alloc(db->arena, sizeof(LsmGap));
		init_gap(*slot, db->arena);
	}
	lsm_trail_abandon(trail);

	LsmStatus status = move_mark(db);

	if (status != LSM_OK)
		return status == LSM_STALE ? LSM_OK : status;
	trail->known = *slot;
	trail->serial = db->gaps->serial;
	trail->finished = false;
	return LSM_OK;
}

static void
add_dead(LsmGap *walked, uint64_t count, LsmDeath death)
{
	if (walked->dead == 0)
		walked->death = death;
	walked->dead += count;
	walked->death.xid = LSM_MAX(walked->death.xid, death.xid);
	walked->death.time = LSM_MAX(walked->death.time, death.time);
}

static LsmBuffer *
near_end(const LsmTrail *trail, LsmBounds *bounds)
{
	return trail->walked.reverse ? &bounds->upper : &bounds->lower;
}

static LsmBuffer *
far_end(const LsmTrail *trail, LsmBounds *bounds)
{
	return trail->walked.reverse ? &bounds->lower : &bounds->upper;
}

/* The walked gap has both its ends.  It is not true of what was put since the trail's mark. */
static void
remember(LsmTrail *trail)
{
	const LsmGap *walked = &trail->walked;
	LsmGap *known = trail->known;

	if (trail->serial == trail->db->gaps->serial)
	{
		known->dead = 0;
		copy_buffer(&known->bounds.lower, &walked->bounds.lower);
		copy_buffer(&known->bounds.upper, &walked->bounds.upper);
		copy_buffer(&known->first, &walked->first);
		known->reverse = walked->reverse;
		known->death = walked->death;
		known->dead = walked->dead;
	}
	lsm_trail_abandon(trail);
}

static bool
is_dead_to(const LsmTrail *trail, LsmDeath death)
{
	return death.xid < trail->view->xmin && death.time <= trail->now;
}

/* The scan has come to the known gap.  Returns whether the rest of the range lies in it. */
static bool
absorb(LsmTrail *trail)
{
	LsmGap *walked = &trail->walked;
	LsmGap *known = trail->known;
	LsmBounds *range = trail->range;

	if (walked->dead == 0)
	{
		copy_buffer(near_end(trail, &walked->bounds), near_end(trail, &known->bounds));
		copy_buffer(&walked->first, &known->first);
	}
	add_dead(walked, known->dead, known->death);
	copy_buffer(near_end(trail, range), far_end(trail, &known->bounds));
	if ((walked->reverse ? range->upper.len : range->lower.len) > 0 &&
		lsm_is_below(lsm_buffer_slice(&range->lower), &range->upper))
		return false;
	copy_buffer(far_end(trail, &walked->bounds), far_end(trail, &known->bounds));
	remember(trail);
	return true;
}

/* Whether a gap that overlaps the range has the start of it. */
static bool
has_start(const LsmTrail *trail, const LsmGap *gap)
{
	const LsmBuffer *upper = &trail->range->upper;

	if (!trail->walked.reverse)
		return holds(gap, lsm_buffer_slice(&trail->range->lower));
	return gap->bounds.upper.len == 0 || !lsm_is_below(lsm_buffer_slice(&gap->bounds.upper), upper);
}

LsmStatus
lsm_trail_begin(LsmTrail *trail, bool in_partition, int64_t now, bool *empty)
{
	trail->in_partition = in_partition;
	trail->now = now;
	trail->known = NULL;
	trail->finished = false;
	trail->at_start = true;
	trail->walked.dead = 0;
	if (trail->db->gaps == NULL || lsm_manifest_depth(&trail->db->manifest) == 0 ||
		!overlaps(*slot_for(trail), trail->range))
		return LSM_OK;

	LSM_TRY(lsm_trail_watch(trail));
	if (overlaps(trail->known, trail->range) && has_start(trail, trail->known) &&
		is_dead_to(trail, trail->known->death))
		*empty = absorb(trail);
	return LSM_OK;
}

bool
lsm_trail_leap(LsmTrail *trail, LsmSlice key, bool *empty)
{
	if (!holds(trail->known, key) || !is_dead_to(trail, trail->known->death))
		return false;
	*empty = absorb(trail);
	return true;
}

bool
lsm_trail_pass(LsmTrail *trail, LsmSlice key, LsmDeath death)
{
	LsmGap *walked = &trail->walked;

	if (trail->finished)
		return false;
	if (trail->known != NULL && walked->dead == 0)
	{
		lsm_buffer_set(&walked->first, key);
		if (trail->at_start)
			copy_buffer(near_end(trail, &walked->bounds), near_end(trail, trail->range));
		else if (walked->reverse)
			set_after(&walked->bounds.upper, key);
		else
			lsm_buffer_set(&walked->bounds.lower, key);
	}
	add_dead(walked, 1, death);
	return trail->known == NULL && walked->dead == LSM_MIN_GAP;
}

void
lsm_trail_leave_out(LsmTrail *trail, LsmXid xid)
{
	if (trail->walked.dead == 0)
		return;
	if (xid < trail->view->xmin)
		add_dead(&trail->walked, 0, (LsmDeath){xid, INT64_MIN});
	else
		lsm_trail_abandon(trail);
}

void
lsm_trail_stop(LsmTrail *trail, LsmSlice key)
{
	LsmGap *walked = &trail->walked;

	trail->at_start = false;
	if (trail->known == NULL || walked->dead < LSM_MIN_GAP)
	{
		walked->dead = 0;
		return;
	}

	if (key.data == NULL)
		copy_buffer(far_end(trail, &walked->bounds), far_end(trail, trail->range));
	else if (walked->reverse)
		set_after(&walked->bounds.lower, key);
	else
		lsm_buffer_set(&walked->bounds.upper, key);

	/* A longer gap that is still to come keeps its place. */
	if (overlaps(trail->known, trail->range) && trail->known->dead > walked->dead)
		walked->dead = 0;
	else
		remember(trail);
}
