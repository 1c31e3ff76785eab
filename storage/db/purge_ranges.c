/*
 * purge_ranges.c
 *	  Rewriting range tombstones, a partition at a time.
 *
 * Gates and aborted ones go.  One that every reader sees goes if no older layer may
 * hold its partition, or if it lies within another such that is no earlier.
 */
#include "storage/db/purge_ranges.h"

#include <stdlib.h>

typedef struct Ranges
{
	LsmPurge *purge;
	LsmBuilder *builder;
	LsmArena *work; /* of one partition */
	LsmBuffer list; /* of its covers, in the order of their keys */
	LsmBuffer key;
	uint64_t hidden; /* about how many rows of older layers the kept ones delete */
} Ranges;

static bool
is_settled(const Ranges *self, const LsmRangeDelete *deletion)
{
	return deletion->xid < self->purge->horizon->xmin;
}

static bool
outdoes(const LsmRangeDelete *a, const LsmRangeDelete *b)
{
	return a != NULL && a->time >= b->time && (a->dated || !b->dated) &&
		   lsm_range_contains(&a->range, &b->range);
}

static int
compare_ages(const void *a, const void *b)
{
	return lsm_compare_covers(*(const LsmCover *const *) a, *(const LsmCover *const *) b);
}

/* Makes the covers of several layers those of one. */
static void
renumber(Ranges *self, LsmCover *covers, size_t count)
{
	LsmCover **by_age = lsm_env_alloc(self->work, count * sizeof(LsmCover *));

	for (size_t i = 0; i < count; i++)
		by_age[i] = &covers[i];
	qsort(by_age, count, sizeof(LsmCover *), compare_ages);
	for (size_t i = 0; i < count; i++)
		by_age[i]->order = count - i;
}

/* The order of a cover that goes becomes 0. */
static void
drop(Ranges *self, LsmCover *cover, LsmXid replaced_by)
{
	LsmPurge *purge = self->purge;

	purge->fence = LSM_MAX(purge->fence, LSM_MAX(cover->deletion.xid, replaced_by));
	cover->order = 0;
}

/* Goes down from the last end, and through the covers of each end from the newest. */
static void
drop_outdone(Ranges *self, LsmCover *covers, size_t count, bool needed)
{
	const LsmRangeDelete *widest = NULL;
	const LsmRangeDelete *last = NULL;

	for (size_t end = count, start; end > 0; end = start)
	{
		LsmSlice upper = covers[end - 1].deletion.range.upper;

		for (start = end - 1;
			 start > 0 && lsm_equal(covers[start - 1].deletion.range.upper, upper);)
			start--;
		for (LsmCover *cover = covers + start; cover < covers + end; cover++)
		{
			const LsmRangeDelete *deletion = &cover->deletion;

			if (!is_settled(self, deletion))
				continue;
			if (!needed)
				drop(self, cover, LSM_FROZEN);
			else if (outdoes(widest, deletion))
				drop(self, cover, widest->xid);
			else if (outdoes(last, deletion))
				drop(self, cover, last->xid);
			else
			{
				last = deletion;
				if (widest == NULL || lsm_compare(deletion->range.lower, widest->range.lower) <= 0)
					widest = deletion;
			}
		}
	}
}

static void
set_reach(LsmCover *covers, size_t count)
{
	const LsmSlice *reach = NULL;

	for (size_t i = count; i-- > 0;)
	{
		const LsmSlice *lower = &covers[i].deletion.range.lower;

		if (covers[i].order == 0)
			continue;
		if (reach == NULL || lsm_compare(*lower, *reach) < 0)
			reach = lower;
		covers[i].reach = *reach;
	}
}

static LsmStatus
write_cover(Ranges *self, LsmCover *cover)
{
	LsmPurge *purge = self->purge;
	LsmRangeDelete *deletion = &cover->deletion;
	LsmCell cells[LSM_COVER_CELLS];

	if (lsm_may_freeze(purge->horizon, deletion->xid))
	{
		purge->fence = LSM_MAX(purge->fence, deletion->xid);
		deletion->xid = LSM_FROZEN;
		deletion->cid = 0;
	}
	LSM_TRY(lsm_purge_estimate(purge, self->work, &deletion->range, &self->hidden));

	LsmRecord record = lsm_cover_record(cover, true, &self->key, cells);

	return lsm_builder_add(self->builder, &record);
}

static LsmStatus
write_partition(Ranges *self)
{
	LsmCover *covers = (LsmCover *) self->list.data;
	size_t count = self->list.len / sizeof(LsmCover);
	bool needed;

	if (count == 0)
		return LSM_OK;
	LSM_TRY(lsm_purge_may_cover(self->purge, covers->deletion.range.partition, NULL, &needed));
	renumber(self, covers, count);
	drop_outdone(self, covers, count, needed);
	set_reach(covers, count);
	for (size_t i = 0; i < count; i++)
		if (covers[i].order != 0)
			LSM_TRY(write_cover(self, &covers[i]));
	self->list.len = 0;
	lsm_env_arena_reset(self->work);
	return LSM_OK;
}

static LsmStatus
gather(Ranges *self, LsmInput *input)
{
	const LsmCover *first = (const LsmCover *) self->list.data;
	LsmCover cover;

	if (self->list.len > 0 &&
		!lsm_equal(first->deletion.range.partition, lsm_partition(&input->cursor->record)))
		LSM_TRY(write_partition(self));
	LSM_TRY(lsm_input_cover(input, &cover));
	if (cover.admits == 0 && lsm_xid_status(self->purge->db, cover.deletion.xid) != LSM_XID_ABORTED)
	{
		lsm_cover_keep(&cover, self->work);
		lsm_put_bytes(&self->list, &cover, sizeof(cover));
	}
	return LSM_OK;
}

static LsmStatus
write_all(Ranges *self, LsmMerge *merge)
{
	LSM_TRY(lsm_merge_next(merge));
	while (merge->current != NULL)
	{
		LSM_TRY(gather(self, merge->current));
		LSM_TRY(lsm_merge_has_older(merge) ? lsm_merge_older(merge) : lsm_merge_next(merge));
		lsm_env_check();
	}
	return write_partition(self);
}

LsmStatus
lsm_purge_ranges(LsmPurge *purge, LsmArena *arena, LsmBuilt *built)
{
	*built = (LsmBuilt){0};
	if (purge->covers.nlayers == 0)
		return LSM_OK;

	Ranges self = {.purge = purge,
				   .builder = lsm_builder_create(purge->db, arena),
				   .work = lsm_env_arena(arena),
				   .list = {.arena = arena},
				   .key = {.arena = arena}};
	LsmStatus status = write_all(&self, &purge->ranges);

	if (status != LSM_OK)
	{
		lsm_builder_abandon(self.builder);
		return status;
	}
	LSM_TRY(lsm_builder_finish(self.builder, built));
	built->summary.superseded += self.hidden;
	return LSM_OK;
}
