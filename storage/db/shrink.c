/*
 * shrink.c
 *	  Moving the file's last pages into its gaps, and cutting off the tail.
 *
 * Pages are copied as they are, so a reader finds the same bytes at the old
 * place until it is used again.  Only runs move: a log at the tail stays until
 * it is flushed.
 */
#include "storage/db/shrink.h"

#include "storage/db/builder.h"
#include "storage/file/space.h"

#define MAX_MOVE 1024

typedef struct Move
{
	uint64_t run;
	int extent;		/* of the run, whose last pages move */
	uint32_t index; /* of the first of them in its stream */
	uint64_t reservation;
	LsmExtent to; /* empty if there is nothing to move */
} Move;

static LsmStatus
plan_move(Lsm *db, LsmManifest *draft, void *arg)
{
	Move *move = arg;
	uint32_t end = lsm_space_layers_end(draft);

	for (int i = 0; i < draft->nlayers; i++)
	{
		const LsmLayer *run = &draft->layers[i];
		uint32_t index = run->first_page;

		for (int j = 0; j < run->nextents && run->kind == LSM_RUN; j++)
		{
			LsmExtent from = run->extents[j];

			index += from.count;
			if (from.start + from.count != end)
				continue;

			LsmExtent to = lsm_space_find(db, 1, LSM_MIN(from.count, MAX_MOVE));

			if (to.start > from.start)
				return LSM_OK;
			*move = (Move){.run = run->id, .extent = j, .index = index - to.count, .to = to};

			LsmLayer *reservation = lsm_reserve(db);

			move->reservation = reservation->id;
			lsm_space_insert(draft->arena, reservation, 0, to);
			return LSM_OK;
		}
	}
	return LSM_OK;
}

static LsmStatus
copy_pages(Lsm *db, const Move *move)
{
	const LsmLayer *run = lsm_manifest_find(&db->manifest, move->run);
	LsmExtent to = move->to;
	LsmLayer moved = {.id = run->id, .first_page = move->index, .nextents = 1, .extents = &to};
	uint8_t copy[LSM_PAYLOAD];

	for (uint32_t index = move->index; index < move->index + to.count; index++)
	{
		LsmSlice payload;

		LSM_TRY(lsm_page_pin(db, run, index, &payload));
		memcpy(copy, payload.data, payload.len);
		lsm_env_unpin(db->env);
		lsm_page_write(db, &moved, index, lsm_slice(copy, payload.len));
		lsm_env_check();
	}
	return LSM_OK;
}

static LsmStatus
finish_move(Lsm *db, LsmManifest *draft, void *arg)
{
	const Move *move = arg;
	LsmLayer *run = lsm_manifest_find(draft, move->run);
	LsmExtent *from = &run->extents[move->extent];

	if (from->count == move->to.count)
		*from = move->to;
	else
	{
		from->count -= move->to.count;
		lsm_space_insert(draft->arena, run, move->extent + 1, move->to);
	}
	lsm_manifest_remove(draft, lsm_manifest_find(draft, move->reservation));
	return LSM_OK;
}

static LsmStatus
move_tail(Lsm *db, bool *moved)
{
	Move move = {0};
	LsmStatus status = lsm_edit(db, plan_move, &move);

	*moved = move.to.count > 0;
	if (status == LSM_OK && *moved)
		status = copy_pages(db, &move);
	if (status == LSM_OK && *moved)
		status = lsm_edit(db, finish_move, &move);
	if (*moved)
		lsm_env_unclaim(db->env, move.reservation);
	return lsm_never_stale(status);
}

LsmStatus
lsm_shrink(Lsm *db, const LsmHorizon *horizon, uint32_t slack)
{
	LSM_TRY(lsm_refresh(db));
	if (horizon->keep_length || db->manifest.version == 0 ||
		lsm_env_page_count(db->env) <= (uint64_t) lsm_space_used(&db->manifest) + slack)
		return LSM_OK;

	for (bool moved = true; moved;)
		LSM_TRY(move_tail(db, &moved));

	lsm_env_lock(db->env, LSM_LOCK_WRITE, true);

	LsmStatus status = lsm_refresh(db);

	if (status == LSM_OK && lsm_space_end(&db->manifest) < lsm_env_page_count(db->env))
		lsm_env_truncate(db->env, lsm_space_end(&db->manifest));
	lsm_env_unlock(db->env, LSM_LOCK_WRITE);
	return status;
}
