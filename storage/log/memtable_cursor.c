/*
 * memtable_cursor.c
 *	  A cursor on a memtable.
 *
 * Each move takes the latch, copies one version out and lets go.  If the
 * memtable has been evicted in between, the cursor has it rebuilt and finds its
 * place again by its key.
 */
#include "storage/log/log.h"
#include "storage/log/memtable.h"
#include "storage/log/skiplist.h"
#include "storage/record/record.h"

typedef struct MemtableCursor
{
	LsmCursor cursor;
	LsmCursorOptions options;
	LsmLayerSource *source;
	LsmMemtableRef *ref;
	uint64_t serial; /* of ref, when node and version were found */
	LsmPtr node;
	LsmPtr version;
	LsmPtr older;
	uint64_t position;
	uint32_t len;
	LsmBuffer key;
	LsmBuffer body; /* empty if it is only in the log */
	LsmBuffer frame;
	LsmBuffer cells;

	bool on_ranges;
	LsmBuffer reach;
	int64_t latest;
} MemtableCursor;

/* Takes the latch, and tells whether the cursor's pointers are still good. */
static LsmStatus
enter(MemtableCursor *self, bool *in_place)
{
	LsmMemtableRef *ref = self->ref;

	*in_place = false;
	if (ref != NULL && ref->serial == self->serial)
	{
		lsm_pool_latch(ref->pool, ref->memtable, false);
		*in_place = ref->memtable->generation == ref->generation;
		if (*in_place)
			return LSM_OK;
		lsm_pool_unlatch(ref->pool, ref->memtable);
	}
	LSM_TRY(lsm_memtable_acquire(self->source, &self->ref));
	self->serial = self->ref->serial;
	return LSM_OK;
}

static LsmStatus
leave(MemtableCursor *self)
{
	lsm_pool_unlatch(self->ref->pool, self->ref->memtable);
	return LSM_OK;
}

static void *
at(const MemtableCursor *self, LsmPtr ptr)
{
	return lsm_pool_at(self->ref->pool, ptr);
}

static const LsmLists *
lists_of(const MemtableCursor *self)
{
	return self->on_ranges ? &self->ref->memtable->ranges : &self->ref->memtable->keys;
}

static void
copy_version(MemtableCursor *self, LsmPtr ptr)
{
	const LsmVersion *version = at(self, ptr);
	LsmRecord *record = &self->cursor.record;

	lsm_buffer_set(&self->body, lsm_slice(version->body, version->body_len));
	self->position = version->position;
	self->len = version->len;
	self->version = ptr;
	self->older = version->older;
	self->cursor.has_older = version->older != 0;
	record->key = lsm_buffer_slice(&self->key);
	record->kind = version->kind;
	record->xid = version->xid;
	record->cid = version->cid;
	record->expiry = version->expiry;
	if (self->on_ranges)
	{
		lsm_buffer_set(&self->reach, lsm_node_reach(self->ref->pool, at(self, self->node)));
		self->latest = version->latest;
		record->expiry = LSM_NEVER;
	}
}

static bool
in_range(const LsmCursorOptions *options, LsmSlice key)
{
	if (options->reverse)
		return lsm_compare(key, options->lower) >= 0;
	return options->upper.data == NULL || lsm_compare(key, options->upper) < 0;
}

/* Moves to a node, or to the end, and lets go of the latch. */
static LsmStatus
arrive(MemtableCursor *self, LsmPtr ptr)
{
	const LsmNode *node = at(self, ptr);

	self->node = ptr;
	self->cursor.valid = ptr != 0 && in_range(&self->options, lsm_node_key(node));
	if (self->cursor.valid)
	{
		lsm_buffer_set(&self->key, lsm_node_key(node));
		self->cursor.record.partition_len = node->partition_len;
		copy_version(self, node->newest);
	}
	return leave(self);
}

static LsmStatus
memtable_seek(LsmCursor *cursor, LsmSlice key)
{
	MemtableCursor *self = (MemtableCursor *) cursor;
	bool in_place;

	if (lsm_compare(key, self->options.lower) < 0)
		key = self->options.lower;
	LSM_TRY(enter(self, &in_place));
	return arrive(self,
				  lsm_skiplist_from(self->ref->pool, lists_of(self), key, self->options.upper));
}

static LsmStatus
memtable_start(LsmCursor *cursor)
{
	MemtableCursor *self = (MemtableCursor *) cursor;
	bool in_place;

	if (!self->options.reverse)
		return memtable_seek(cursor, self->options.lower);
	LSM_TRY(enter(self, &in_place));
	return arrive(self, lsm_skiplist_before(self->ref->pool, lists_of(self), self->options.upper,
											self->options.lower));
}

/* Takes the latch, with the cursor's pointers good. */
static LsmStatus
resume(MemtableCursor *self)
{
	bool in_place;

	LSM_TRY(enter(self, &in_place));
	if (in_place)
		return LSM_OK;

	LsmSlice key = lsm_buffer_slice(&self->key);

	self->node = lsm_skiplist_from(self->ref->pool, lists_of(self), key, key);
	if (self->node == 0)
	{
		leave(self);
		return self->source->source.damaged(&self->source->source, self->position,
											"a record has vanished");
	}
	self->older = ((const LsmNode *) at(self, self->node))->newest;
	for (const LsmVersion *version = at(self, self->older);
		 version->position >= self->position && version->older != 0;
		 version = at(self, self->older))
		self->older = version->older;
	return LSM_OK;
}

static LsmStatus
memtable_step(LsmCursor *cursor)
{
	MemtableCursor *self = (MemtableCursor *) cursor;

	LSM_TRY(resume(self));

	const LsmNode *node = at(self, self->node);
	LsmPool *pool = self->ref->pool;

	return arrive(self, self->options.reverse
							? lsm_skiplist_previous(pool, lists_of(self), node, self->options.lower)
							: lsm_skiplist_next(pool, lists_of(self), node, self->options.upper));
}

static LsmStatus
memtable_older(LsmCursor *cursor)
{
	MemtableCursor *self = (MemtableCursor *) cursor;

	LSM_TRY(resume(self));
	copy_version(self, self->older);
	return leave(self);
}

static LsmStatus
memtable_load(LsmCursor *cursor)
{
	MemtableCursor *self = (MemtableCursor *) cursor;
	LsmSource *source = &self->source->source;
	LsmSlice body = lsm_buffer_slice(&self->body);
	bool sound = true;

	if (body.len == 0)
	{
		LsmSlice encoded;
		LsmRecord head;

		LSM_TRY(lsm_log_fetch(self->source, self->position, self->len, &self->frame, &encoded));
		sound = lsm_record_decode_head(encoded, &head, &body);
	}
	if (sound &&
		lsm_record_decode_body(body, &self->options.projection, &self->cells, &cursor->record))
		return LSM_OK;
	return source->damaged(source, self->position, "a record is malformed");
}

uint64_t
lsm_memtable_position(const LsmCursor *cursor)
{
	return ((const MemtableCursor *) cursor)->position;
}

LsmSlice
lsm_memtable_reach(const LsmCursor *cursor)
{
	return lsm_buffer_slice(&((const MemtableCursor *) cursor)->reach);
}

int64_t
lsm_memtable_latest_deletion(const LsmCursor *cursor)
{
	return ((const MemtableCursor *) cursor)->latest;
}

void
lsm_memtable_forget(LsmCursor *cursor)
{
	MemtableCursor *self = (MemtableCursor *) cursor;
	LsmMemtableRef *ref = self->ref;

	if (!cursor->has_older || ref->serial != self->serial)
		return;
	lsm_pool_latch(ref->pool, ref->memtable, true);
	if (ref->memtable->generation == ref->generation)
		lsm_skiplist_unlink(ref->pool, at(self, self->node), self->version);
	leave(self);
}

LsmCursor *
lsm_memtable_cursor(LsmArena *arena, LsmLayerSource *source, const LsmCursorOptions *options,
					bool on_ranges)
{
	static const LsmCursorOps ops = {.start = memtable_start,
									 .seek = memtable_seek,
									 .step = memtable_step,
									 .older = memtable_older,
									 .load = memtable_load};
	MemtableCursor *self = lsm_env_alloc(arena, sizeof(*self));

	*self = (MemtableCursor){.cursor = {.ops = &ops},
							 .options = *options,
							 .source = source,
							 .key = {.arena = arena},
							 .body = {.arena = arena},
							 .frame = {.arena = arena},
							 .cells = {.arena = arena},
							 .on_ranges = on_ranges,
							 .reach = {.arena = arena}};
	return &self->cursor;
}
