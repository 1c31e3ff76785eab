/*
 * purge.c
 *	  Dropping what no reader can need.
 *
 * Aborted versions and ended locks go.  The newest version that committed
 * before the horizon is frozen, and all under it go.  If that one is dead it
 * goes too, unless an older layer may hold its key: then a tombstone stays.
 *
 * While the horizon delays its freezing, it keeps its writer.  The readers of
 * replicas then need fencing off only if a version under it goes.
 */
#include "storage/db/purge.h"

#include "storage/record/record.h"

struct LsmOlderLayer
{
	LsmInput input;
	LsmSummary summary;
	bool asked; /* about token */
	uint64_t token;
	bool may_hold;
};

void
lsm_purge_init(LsmPurge *purge, Lsm *db, LsmArena *arena, const LsmHorizon *horizon,
			   int first_older, bool keep_tombstones)
{
	int nolder = lsm_manifest_depth(&db->manifest) - first_older;

	*purge = (LsmPurge){.db = db,
						.horizon = horizon,
						.keep_tombstones = keep_tombstones,
						.older = lsm_env_alloc(arena, (size_t) nolder * sizeof(LsmOlderLayer)),
						.nolder = nolder,
						.newest_expiry = INT64_MIN};
	for (int i = 0; i < nolder; i++)
	{
		const LsmLayer *layer = &db->manifest.layers[first_older + i];

		purge->older[i] = (LsmOlderLayer){.input = lsm_input(db, layer), .summary = layer->summary};
	}
}

static LsmStatus
may_cover_something(LsmPurge *purge, const LsmRecord *record, bool *covers)
{
	*covers = purge->keep_tombstones;
	for (int i = 0; i < purge->nolder && !*covers; i++)
	{
		LsmOlderLayer *older = &purge->older[i];

		if (!older->input.is_log && !lsm_summary_may_hold(&older->summary, record))
			continue;
		if (!older->asked || older->token != lsm_token(record))
		{
			older->token = lsm_token(record);
			LSM_TRY(lsm_input_may_hold(&older->input, older->token, &older->may_hold));
			older->asked = true;
		}
		*covers = older->may_hold;
	}
	return LSM_OK;
}

static bool
is_dropped(const LsmHorizon *horizon, uint16_t column)
{
	for (int i = 0; i < horizon->ndropped; i++)
		if (horizon->dropped[i] == column)
			return true;
	return false;
}

/* An expired value leaves its time behind, as a null, to go on beating older writes. */
static void
purge_cells(LsmPurge *purge, LsmRecord *record)
{
	int kept = 0;

	for (int i = 0; i < record->ncells; i++)
	{
		LsmCell *cell = &record->cells[i];

		if (cell->expiry <= purge->horizon->time && cell->kind != LSM_CELL_NULL)
		{
			cell->kind = LSM_CELL_NULL;
			purge->newest_expiry = LSM_MAX(purge->newest_expiry, cell->expiry);
		}
		if (!is_dropped(purge->horizon, cell->column))
			record->cells[kept++] = *cell;
	}
	record->ncells = kept;
}

static LsmStatus
keep_if_needed(LsmPurge *purge, LsmInput *input, bool freeze, LsmBuilder *builder)
{
	LsmRecord *record = lsm_input_record(input);
	bool expired = record->kind == LSM_PUT && record->expiry <= purge->horizon->time;
	bool keep = true;

	if (expired)
		purge->newest_expiry = LSM_MAX(purge->newest_expiry, record->expiry);
	if (expired || record->kind == LSM_DELETE)
		LSM_TRY(may_cover_something(purge, record, &keep));
	if (!keep)
		return LSM_OK;

	LSM_TRY(lsm_input_load(input));
	purge_cells(purge, record);
	if (expired)
	{
		record->kind = LSM_DELETE;
		record->expiry = LSM_NEVER;
		for (int i = 0; i < record->ncells; i++)
			record->cells[i].kind = LSM_CELL_NULL;
	}
	if (freeze)
	{
		record->xid = LSM_FROZEN;
		record->cid = 0;
	}
	return lsm_builder_add(builder, record);
}

/* The merge is on a version that every reader sees. */
static LsmStatus
keep_last(LsmPurge *purge, LsmMerge *merge, LsmBuilder *builder)
{
	LsmXid xid = lsm_input_record(merge->current)->xid;
	bool noticeable = lsm_may_freeze(purge->horizon, xid);

	LSM_TRY(keep_if_needed(purge, merge->current, noticeable, builder));
	while (!noticeable && xid > purge->fence && lsm_merge_has_older(merge))
	{
		LSM_TRY(lsm_merge_older(merge));

		const LsmRecord *older = lsm_input_record(merge->current);

		noticeable = !lsm_is_lock(older->kind) && older->xid != xid;
	}
	if (noticeable)
		purge->fence = LSM_MAX(purge->fence, xid);
	return LSM_OK;
}

LsmStatus
lsm_purge_key(LsmPurge *purge, LsmMerge *merge, LsmBuilder *builder)
{
	for (;;)
	{
		LsmInput *input = merge->current;
		const LsmRecord *record = lsm_input_record(input);
		LsmXidStatus status = record->xid == LSM_FROZEN
								  ? LSM_XID_COMMITTED
								  : lsm_env_xid_status(purge->db->env, record->xid);
		bool committed = status == LSM_XID_COMMITTED;

		if (committed && !lsm_is_lock(record->kind) && record->xid < purge->horizon->xmin)
			return keep_last(purge, merge, builder);
		if (status != LSM_XID_ABORTED && !(committed && lsm_is_lock(record->kind)))
		{
			LSM_TRY(lsm_input_load(input));
			LSM_TRY(lsm_builder_add(builder, lsm_input_record(input)));
		}
		if (!lsm_merge_has_older(merge))
			return LSM_OK;
		LSM_TRY(lsm_merge_older(merge));
	}
}
