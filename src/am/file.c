/*
 * file.c
 *	  Creating, truncating and copying a store's file.
 */
#include "postgres.h"

#include "access/multixact.h"
#include "access/relation.h"
#include "catalog/storage.h"
#include "storage/bufmgr.h"
#include "utils/lsyscache.h"

#include "src/am/file.h"
#include "src/am/routines.h"
#include "src/am/truncate.h"
#include "src/catalog/link.h"
#include "src/compat.h"
#include "src/host/maintain.h"
#include "src/row/writer.h"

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

static void
set_new_file(Relation rel, const RelFileLocator *locator, char persistence,
			 TransactionId *frozen_xid, MultiXactId *min_multi)
{
	if (persistence == RELPERSISTENCE_UNLOGGED)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("the store of a wide table cannot be unlogged"));

	/* A new relation has the locator already. */
	bool truncating = !renewing && !RelFileLocatorEquals(*locator, rel->rd_locator);
	bool keep_rows = truncating && !wide_prepare_truncation(rel);

	GetHeapamTableAmRoutine()->relation_set_new_filelocator(rel, locator, persistence, frozen_xid,
															min_multi);
	*min_multi = InvalidMultiXactId;
	if (keep_rows)
	{
		wide_drain();
		FlushRelationBuffers(rel);
		RelationCopyStorage(RelationGetSmgr(rel), smgropen(*locator, rel->rd_backend), MAIN_FORKNUM,
							persistence);
		*frozen_xid = rel->rd_rel->relfrozenxid;
	}
}

/* Handles and memtables know a store by its file, so that is never emptied in place. */
static void
truncate_new_file(Relation rel)
{
	RelationSetNewRelfilenumber(rel, rel->rd_rel->relpersistence);
}

static void
try_to_compact(Relation store)
{
	Relation table = wide_try_table_of(RelationGetRelid(store));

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
	routine->relation_size = table_block_relation_size;
	routine->relation_needs_toast_table = needs_toast_table;
	routine->relation_estimate_size = estimate_size;
}
