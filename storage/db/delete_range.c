/*
 * delete_range.c
 *	  Writing a range tombstone.
 *
 * It must wait for whoever holds a key of its range, and tell whether anything there
 * is later than it.  Only recent records can be either, so most layers are not read
 * at all, and of a log only its end or the range, whichever is shorter.
 */
#include "storage/db/covers.h"
#include "storage/db/guard.h"
#include "storage/log/log.h"
#include "storage/log/memtable.h"
#include "storage/record/record.h"

/* After so many waits, newer transactions are kept out of the range. */
#define WAITS_BEFORE_GATE 2

/* Visiting a key costs about as much as reading this much of the log. */
#define LOG_BYTES_PER_KEY 128

typedef struct Deleter
{
	Lsm *db;
	const LsmRangeDelete *deletion;
	const LsmGuard *guard;
	LsmArena *arena; /* of one attempt */
	LsmBounds bounds;
	LsmScanStats stats;
	int64_t budget; /* of records that may yet be visited in this layer */

	LsmVerdict verdict;
	LsmXid holder;
	LsmXid newest_xid; /* that any layer names */
	bool outlived;
} Deleter;

/* Takes account of a record that is in the range, and returns its transaction's status. */
static LsmXidStatus
judge(Deleter *self, const LsmRecord *record)
{
	const LsmView *view = self->guard->view;
	LsmXidStatus status = lsm_xid_status(self->db, record->xid);

	if (status == LSM_XID_OPEN)
	{
		self->verdict = LSM_BUSY;
		self->holder = LSM_MAX(self->holder, record->xid);
	}
	else if (status != LSM_XID_ABORTED && self->verdict == LSM_WRITTEN && self->guard->unchanged &&
			 !lsm_is_lock(record->kind) && record->xid >= view->xmin &&
			 !view->sees(view, record->xid, record->cid))
		self->verdict = LSM_CHANGED;
	self->budget--;
	return status;
}

static void
judge_cells(Deleter *self, const LsmRecord *record)
{
	for (int i = 0; i < record->ncells; i++)
		self->outlived |= record->cells[i].time > self->deletion->time &&
						  (record->cells[i].dated || self->deletion->dated);
}

static LsmStatus
check_key(Deleter *self, LsmInput *input)
{
	LsmCursor *cursor = input->cursor;

	for (;;)
	{
		LsmXidStatus status = judge(self, lsm_input_record(input));

		if (!lsm_input_sheds(input, status) && !lsm_is_lock(cursor->record.kind))
			break;
		if (!cursor->has_older)
			return LSM_OK;
		LSM_TRY(cursor->ops->older(cursor));
	}
	if (input->is_log && !self->outlived)
	{
		LSM_TRY(cursor->ops->load(cursor));
		judge_cells(self, &cursor->record);
	}
	return LSM_OK;
}

/* The cells of a run are left for the caller to read, once the write lock is released. */
static LsmStatus
check_rows(Deleter *self, const LsmLayer *layer, bool recent, bool late)
{
	LsmInput input = lsm_input(self->db, layer);
	LsmCursorOptions options = {.lower = lsm_buffer_slice(&self->bounds.lower),
								.stats = &self->stats};

	if (self->bounds.upper.len > 0)
		options.upper = lsm_buffer_slice(&self->bounds.upper);
	lsm_input_open(&input, self->arena, &options);
	LSM_TRY(input.cursor->ops->start(input.cursor));
	self->outlived |= input.cursor->valid && late && !input.is_log;
	while (input.cursor->valid && (recent || input.is_log) && self->budget > 0)
	{
		LSM_TRY(check_key(self, &input));

		/* One record of a load stands for all. */
		if (input.writer != LSM_FROZEN)
			break;
		LSM_TRY(input.cursor->ops->step(input.cursor));
		lsm_env_check();
	}
	lsm_input_close(&input);
	return LSM_OK;
}

static void
check_cover(Deleter *self, const LsmRecord *record, const LsmCover *cover)
{
	if (cover->admits == 0 && lsm_range_overlaps(&cover->deletion.range, &self->deletion->range))
		judge(self, record);
	else
		self->budget--;
}

static LsmStatus
check_covers(Deleter *self, const LsmLayer *layer)
{
	const LsmRange *range = &self->deletion->range;
	LsmInput input = lsm_input_on_ranges(self->db, layer);
	LsmBuffer key = {.arena = self->arena};
	LsmSlice from = range->lower.len > 0 ? range->lower : lsm_slice(range->partition.data, 0);

	lsm_input_open(&input, self->arena, &(LsmCursorOptions){.stats = &self->stats});

	LsmCursor *cursor = input.cursor;

	LSM_TRY(cursor->ops->seek(cursor, lsm_cover_search_key(range->partition, from, &key)));
	while (cursor->valid && self->budget > 0)
	{
		LsmCover cover;

		LSM_TRY(lsm_input_cover(&input, &cover));
		if (!lsm_range_overlaps(range,
								&(LsmRange){cover.deletion.range.partition, cover.reach, {0}}))
			break;
		check_cover(self, &cursor->record, &cover);
		LSM_TRY(cursor->has_older ? cursor->ops->older(cursor) : cursor->ops->step(cursor));
		lsm_env_check();
	}
	lsm_input_close(&input);
	return LSM_OK;
}

static LsmStatus
check_log_from(Deleter *self, const LsmLayer *log, uint64_t position, uint64_t end)
{
	LsmLayerSource source = lsm_layer_source(self->db, log);
	LsmBuffer buffer = {.arena = self->arena};
	LsmBuffer cells = {.arena = self->arena};
	LsmLogReader reader = {.source = &source, .position = position, .buffer = &buffer};

	for (; position < end; position = reader.position)
	{
		LsmRecord record;
		LsmSlice body;
		LsmCover cover;

		LSM_TRY(lsm_log_next_record(&reader, &record, &body));
		if (!lsm_equal(lsm_partition(&record), self->deletion->range.partition))
			continue;
		if (!lsm_record_decode_body(body, &lsm_all_cells, &cells, &record) ||
			(record.kind == LSM_DELETE_RANGE && !lsm_cover_read(&record, &cover)))
			return lsm_stream_damaged(self->db, log, position, "a record is malformed");
		if (record.kind == LSM_DELETE_RANGE)
			check_cover(self, &record, &cover);
		else if (lsm_range_holds(&self->deletion->range, &record) &&
				 judge(self, &record) != LSM_XID_ABORTED)
			judge_cells(self, &record);
	}
	return LSM_OK;
}

static LsmStatus
check_log(Deleter *self, const LsmLayer *log)
{
	LsmLogTail tail;

	LSM_TRY(lsm_memtable_tail(self->db, log, self->guard->view->xmin, self->deletion->time, &tail));
	self->newest_xid = LSM_MAX(self->newest_xid, tail.max_xid);
	self->budget = (int64_t) ((tail.end - tail.start) / LOG_BYTES_PER_KEY);
	if (self->budget > 0)
		LSM_TRY(check_rows(self, log, true, true));
	if (self->budget > 0 && log->ranges)
		LSM_TRY(check_covers(self, log));
	return self->budget > 0 ? LSM_OK : check_log_from(self, log, tail.start, tail.end);
}

static LsmStatus
check_run(Deleter *self, const LsmLayer *run)
{
	const LsmSummary *summary = &run->summary;
	uint64_t token = lsm_load_be64(self->deletion->range.partition.data);
	int64_t latest = self->deletion->dated ? lsm_run_latest(self->db, run) : summary->max_dated;
	bool recent = summary->max_xid >= self->guard->view->xmin;
	bool late = latest > self->deletion->time && !run->ranges;
	bool maybe = (recent || late) && token >= summary->min_token && token <= summary->max_token;
	LsmInput input = lsm_input(self->db, run);

	self->newest_xid = LSM_MAX(self->newest_xid, summary->max_xid);
	self->budget = INT64_MAX;
	if (maybe)
		LSM_TRY(lsm_input_may_hold(&input, token, &maybe));
	if (!maybe)
		return LSM_OK;
	return run->ranges ? check_covers(self, run) : check_rows(self, run, recent, late);
}

static LsmStatus
append(Deleter *self, LsmXid admits)
{
	LsmCover cover = {.deletion = *self->deletion, .admits = admits};
	LsmBuffer key = {.arena = self->arena};
	LsmBuffer frame = {.arena = self->arena};
	LsmCell cells[LSM_COVER_CELLS];
	LsmRecord record = lsm_cover_record(&cover, false, &key, cells);

	record.kind = LSM_DELETE_RANGE;
	lsm_log_frame(&frame, &record);
	LSM_TRY(lsm_log_admit_ranges(self->db));
	return lsm_log_append(self->db, lsm_buffer_slice(&frame));
}

/* Under LSM_LOCK_WRITE. */
static LsmStatus
attempt(Deleter *self, bool close_gate)
{
	const LsmManifest *manifest = &self->db->manifest;

	self->verdict = LSM_WRITTEN;
	self->holder = LSM_FROZEN;
	self->outlived = false;
	LSM_TRY(lsm_refresh(self->db));
	for (int i = 0, depth = lsm_manifest_depth(manifest); i < depth; i++)
	{
		const LsmLayer *layer = &manifest->layers[i];

		LSM_TRY(lsm_is_log(layer) ? check_log(self, layer) : check_run(self, layer));
	}
	if (self->verdict == LSM_BUSY && close_gate)
		return append(self, self->newest_xid);
	return self->verdict == LSM_WRITTEN ? append(self, 0) : LSM_OK;
}

/* Cuts the bounds to what a record can hold.  Shorter keys compare with them as before. */
static LsmRangeDelete
fit_bounds(LsmRangeDelete deletion)
{
	LsmRange *range = &deletion.range;
	size_t room = LSM_MAX_KEY_SIZE - LSM_MIN(range->partition.len + 1, LSM_MAX_KEY_SIZE);

	range->lower.len = LSM_MIN(range->lower.len, room);
	range->upper.len = LSM_MIN(range->upper.len, room);
	if (room == 0)
		range->lower = range->upper = lsm_slice(range->partition.data, 0);
	return deletion;
}

LsmStatus
lsm_delete_range(Lsm *db, const LsmRangeDelete *deletion, const LsmGuard *guard,
				 LsmVerdict *verdict, bool *outlived)
{
	LsmRangeDelete fitted = fit_bounds(*deletion);
	const LsmRange *range = &fitted.range;
	LsmArena *arena = lsm_env_scratch();
	Deleter self = {.db = db,
					.deletion = &fitted,
					.guard = guard,
					.arena = lsm_env_arena(arena),
					.bounds = {{.arena = arena}, {.arena = arena}}};
	LsmStatus status = LSM_OK;

	lsm_bounds_set(&self.bounds, range);
	for (int waits = 0; lsm_range_overlaps(range, range); waits++)
	{
		lsm_env_lock(db->env, LSM_LOCK_WRITE, true);
		status = attempt(&self, waits >= WAITS_BEFORE_GATE);
		lsm_env_unlock(db->env, LSM_LOCK_WRITE);
		if (status != LSM_OK || self.verdict != LSM_BUSY || guard->nowait)
			break;
		lsm_env_wait(db->env, self.holder, 0, false);
		lsm_env_wait_done(db->env);
		lsm_env_arena_reset(self.arena);
	}
	lsm_env_arena_destroy(arena);
	*verdict = self.verdict;
	*outlived = self.outlived;
	return lsm_never_stale(status);
}
