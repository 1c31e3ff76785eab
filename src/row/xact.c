/*
 * xact.c
 *	  The transaction callbacks.
 *
 * Stored rows need none: their fate is that of the transaction that they name.
 */
#include "postgres.h"

#include "access/xact.h"

#include "src/host/env.h"
#include "src/host/progress.h"
#include "src/host/store.h"
#include "src/row/writer.h"
#include "src/row/xact.h"

static void
at_end_of_transaction(XactEvent event, void *arg)
{
	if (event == XACT_EVENT_PRE_COMMIT)
		wide_store_before_commit();
	if (event == XACT_EVENT_PRE_COMMIT || event == XACT_EVENT_PARALLEL_PRE_COMMIT ||
		event == XACT_EVENT_PRE_PREPARE)
		return;
	wide_transaction_ttl_at_end_of(1, false);
	wide_progress_at_end_of(1);
	wide_pending_at_abort(TopSubTransactionId);
	wide_close_temp_files();
	wide_store_at_end_of_transaction();
	wide_cache_at_end_of_transaction();
}

static void
at_end_of_subtransaction(SubXactEvent event, SubTransactionId id, SubTransactionId parent,
						 void *arg)
{
	int level = GetCurrentTransactionNestLevel();

	if (event != SUBXACT_EVENT_COMMIT_SUB && event != SUBXACT_EVENT_ABORT_SUB)
		return;
	wide_transaction_ttl_at_end_of(level, event == SUBXACT_EVENT_COMMIT_SUB);
	wide_progress_at_end_of(level);
	if (event == SUBXACT_EVENT_ABORT_SUB)
		wide_pending_at_abort(id);
}

void
wide_register_xact_callbacks(void)
{
	RegisterXactCallback(at_end_of_transaction, NULL);
	RegisterSubXactCallback(at_end_of_subtransaction, NULL);
}
