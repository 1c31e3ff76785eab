/*
 * open.c
 *	  Opening a store, and what can be told of it from its manifest.
 */
#include "storage/file/handle.h"

#include <stdarg.h>
#include <stdio.h>

#include "storage/file/space.h"
#include "storage/log/memtable.h"

Lsm *
lsm_open(LsmEnv *env, LsmArena *arena, const LsmOptions *options)
{
	Lsm *db = lsm_alloc_zero(arena, sizeof(*db));

	db->env = env;
	db->arena = arena;
	db->options = options;
	db->manifest.arena = lsm_env_arena(arena);
	db->draft.arena = lsm_env_arena(arena);
	return db;
}

LsmStatus
lsm_fail(Lsm *db, LsmStatus status, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	(void) vsnprintf(db->error, sizeof(db->error), format, args);
	va_end(args);
	return status;
}

const char *
lsm_last_error(const Lsm *db)
{
	return db->error;
}

LsmWork
lsm_take_work(Lsm *db)
{
	LsmWork work = db->work;

	db->work = (LsmWork){0};
	return work;
}

uint64_t
lsm_epoch(const Lsm *db)
{
	return db->epoch;
}

static LsmSlice
copy_slice(LsmArena *arena, LsmSlice slice)
{
	LsmBuffer copy = {.arena = arena};

	lsm_buffer_set(&copy, slice);
	return lsm_buffer_slice(&copy);
}

LsmStatus
lsm_get_label(Lsm *db, LsmArena *arena, LsmSlice *label)
{
	LSM_TRY(lsm_refresh(db));
	*label = copy_slice(arena, db->manifest.label);
	return LSM_OK;
}

static LsmStatus
change_label(Lsm *db, LsmManifest *draft, void *label)
{
	draft->label = copy_slice(draft->arena, *(const LsmSlice *) label);
	return LSM_OK;
}

LsmStatus
lsm_set_label(Lsm *db, LsmSlice label)
{
	return lsm_edit(db, change_label, &label);
}

static LsmLayerInfo
describe_run(const LsmLayer *run)
{
	const LsmSummary *summary = &run->summary;

	return (LsmLayerInfo){.bytes = run->root.size - run->first_page * LSM_PAYLOAD,
						  .records = summary->records,
						  .tombstones = summary->tombstones,
						  .superseded = summary->superseded,
						  .partitions = summary->partitions,
						  .min_token = summary->min_token,
						  .max_token = summary->max_token,
						  .min_xid = summary->min_xid,
						  .min_expiry = summary->first_expiry,
						  .max_expiry = summary->end_of_life};
}

static LsmLayerInfo
describe_log(const LsmMemtableInfo *memtable)
{
	return (LsmLayerInfo){.is_log = true,
						  .bytes = memtable->position,
						  .records = memtable->records,
						  .tombstones = memtable->tombstones,
						  .superseded = memtable->records - memtable->tombstones - memtable->rows,
						  .partitions = memtable->partitions,
						  .max_token = UINT64_MAX,
						  .min_xid = memtable->min_xid,
						  .min_expiry = memtable->first_expiry,
						  .max_expiry = memtable->end_of_life};
}

static LsmStatus
describe(Lsm *db, LsmArena *arena, LsmInfo *info)
{
	const LsmManifest *manifest = &db->manifest;
	int depth = lsm_manifest_depth(manifest);

	*info = (LsmInfo){.nlayers = depth,
					  .layers = lsm_env_alloc(arena, (size_t) depth * sizeof(LsmLayerInfo)),
					  .used_pages = manifest->version == 0 ? 0 : lsm_space_used(manifest)};
	for (int i = 0; i < depth; i++)
	{
		const LsmLayer *layer = &manifest->layers[i];
		LsmMemtableInfo memtable;

		if (lsm_is_log(layer))
		{
			LSM_TRY(lsm_memtable_info(db, layer, &memtable));
			info->layers[i] = describe_log(&memtable);
		}
		else
			info->layers[i] = describe_run(layer);
		info->layers[i].id = layer->id;
		info->layers[i].tier = layer->tier;
		info->layers[i].pages = lsm_layer_pages(layer);
	}
	return LSM_OK;
}

LsmStatus
lsm_info(Lsm *db, LsmArena *arena, LsmInfo *info)
{
	LsmStatus status;

	LSM_TRY(lsm_refresh(db));
	while ((status = describe(db, arena, info)) == LSM_STALE)
		LSM_TRY(lsm_recover(db, db->epoch));
	return status;
}
