/*
 * file.c
 *	  Creating, truncating, copying and vacuuming a store's file.
 */
#include "postgres.h"

#include "access/multixact.h"
#include "access/relation.h"
#include "catalog/storage.h"
#include "storage/bufmgr.h"
#include "storage/lmgr.h"
#include "utils/lsyscache.h"

#include "src/am/access.h"
#include "src/am/file.h"
#include "src/am/routines.h"
#include "src/compat.h"
#include "src/host/maintain.h"
#include "src/row/writer.h"
#include "src/types/clock.h"
#include "src/view/keyed/follow.h"
#include "src/view/keyed/view.h"

/* Tells wide_store_renew() from a TRUNCATE of the store itself. */
static bool renewing = false;

void
wide_store_renew(Relation store)
{
	renewing = true;
	PG_TRY();
	{
		RelationSetNewRelfilenumber(store, store->rd_rel->relpersistence);
	}
	PG_FINALLY();
	{
		renewing = false;
	}
	PG_END_TRY();
}

static bool
holds_records(Relation rel)
{
	WideStore *store = wide_store_open_alone(RelationGetRelid(rel), NoLock);
	bool found = false;
	LsmInfo info;

	wide_store_check(store, lsm_info(store->db, wide_arena(CurrentMemoryContext), &info));
	for (int i = 0; i < info.nlayers; i++)
		found |= info.layers[i].records > 0;
	wide_store_close(store);
	return found;
}

/* A parallel restore truncates each store that it has just made, those of views too. */
static void
check_truncation(Relation store)
{
	if (!OidIsValid(wide_store_table(RelationGetRelid(store))))
		return;

	Relation table = relation_open(wide_check_store_writable(store), AccessShareLock);

	wide_check_clock_for_write();
	if ((wide_is_view(table) || wide_following_views(table) != NIL) && holds_records(store))
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("cannot truncate store \"%s\"", RelationGetRelationName(store)),
				errdetail("A view would no longer match its table."),
				errhint("Truncate the wide table instead."));
	relation_close(table, NoLock);
}

static void
set_new_file(Relation rel, const RelFileLocator *locator, char persistence,
			 TransactionId *frozen_xid, MultiXactId *min_multi)
{
	if (persistence == RELPERSISTENCE_UNLOGGED)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("the store of a wide table cannot be unlogged"));

	/* A new relation has the locator already. */
	if (!renewing && !RelFileLocatorEquals(*locator, rel->rd_locator))
		check_truncation(rel);
	GetHeapamTableAmRoutine()->relation_set_new_filelocator(rel, locator, persistence, frozen_xid,
															min_multi);
	*min_multi = InvalidMultiXactId;
}

/* Handles and memtables know a store by its file, so that is never emptied in place. */
static void
truncate_new_file(Relation rel)
{
	RelationSetNewRelfilenumber(rel, rel->rd_rel->relpersistence);
}

/* Others lock the table before its store, so here the table is not waited for. */
static void
try_to_compact(Relation store)
{
	Oid relid = wide_store_table(RelationGetRelid(store));
	Relation table = OidIsValid(relid) && ConditionalLockRelationOid(relid, AccessShareLock)
						 ? try_relation_open(relid, NoLock)
						 : NULL;

	if (table == NULL)
		return;
	wide_drain();
	wide_compact(table);
	relation_close(table, NoLock);
}

/* VACUUM FULL.  The pages are copied as they are, so they are no more frozen than before. */
static void
rewrite(Relation old, Relation new, Relation index, bool use_sort, TransactionId oldest_xmin,
		TransactionId *xid_cutoff, MultiXactId *multi_cutoff, double *tuples, double *vacuumed,
		double *recently_dead)
{
	try_to_compact(old);
	FlushRelationBuffers(old);
	RelationCopyStorage(RelationGetSmgr(old), RelationGetSmgr(new), MAIN_FORKNUM,
						old->rd_rel->relpersistence);
	*xid_cutoff = old->rd_rel->relfrozenxid;
	*multi_cutoff = InvalidMultiXactId;
}

static void
vacuum_store(Relation rel, VacuumParams *params, BufferAccessStrategy strategy)
{
	wide_vacuum(rel, params);
}

static bool
needs_toast_table(Relation rel)
{
	return false;
}

static void
estimate_size(Relation rel, int32 *widths, BlockNumber *pages, double *tuples, double *all_visible)
{
	*pages = RelationGetNumberOfBlocks(rel);
	*tuples = *pages;
	*all_visible = 0;
}

void
wide_add_file_routines(TableAmRoutine *routine)
{
	routine->relation_set_new_filelocator = set_new_file;
	routine->relation_nontransactional_truncate = truncate_new_file;
	routine->relation_copy_data = GetHeapamTableAmRoutine()->relation_copy_data;
	routine->relation_copy_for_cluster = rewrite;
	routine->relation_vacuum = vacuum_store;
	routine->relation_size = table_block_relation_size;
	routine->relation_needs_toast_table = needs_toast_table;
	routine->relation_estimate_size = estimate_size;
}
