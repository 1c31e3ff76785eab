/*
 * write_options.c
 *	  The TTL and write time that a statement takes from its surroundings.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/fmgrprotos.h"

#include "src/row/write_options.h"

typedef struct TransactionTtl
{
	int nest_level;
	int64 ttl;
	struct TransactionTtl *outer;
} TransactionTtl;

static WideBatchScope *batch = NULL;
static TransactionTtl *transaction_ttl = NULL; /* in TopTransactionContext */

static int
trigger_depth(void)
{
	LOCAL_FCINFO(fcinfo, 0);

	InitFunctionCallInfoData(*fcinfo, NULL, 0, InvalidOid, NULL, NULL);
	return DatumGetInt32(pg_trigger_depth(fcinfo));
}

void
wide_enter_batch(WideBatchScope *scope, WideWriteOptions options)
{
	*scope = (WideBatchScope){options, trigger_depth(), batch};
	batch = scope;
}

void
wide_leave_batch(const WideBatchScope *scope)
{
	batch = scope->outer;
}

void
wide_set_transaction_ttl(int64 ttl)
{
	int level = GetCurrentTransactionNestLevel();

	if (transaction_ttl == NULL || transaction_ttl->nest_level < level)
	{
		TransactionTtl *inner = MemoryContextAlloc(TopTransactionContext, sizeof(TransactionTtl));

		*inner = (TransactionTtl){.nest_level = level, .outer = transaction_ttl};
		transaction_ttl = inner;
	}
	transaction_ttl->ttl = ttl;
}

void
wide_transaction_ttl_at_end_of(int nest_level, bool commit)
{
	TransactionTtl *ended = transaction_ttl;

	if (nest_level <= 1)
		transaction_ttl = NULL;
	else if (ended == NULL || ended->nest_level < nest_level)
		return;
	else if (commit && (ended->outer == NULL || ended->outer->nest_level < nest_level - 1))
		ended->nest_level--;
	else
	{
		transaction_ttl = ended->outer;
		if (commit)
			transaction_ttl->ttl = ended->ttl;
		pfree(ended);
	}
}

WideWriteOptions
wide_with_transaction_ttl(WideWriteOptions options)
{
	if (!options.has_ttl && transaction_ttl != NULL)
	{
		options.has_ttl = true;
		options.ttl = transaction_ttl->ttl;
	}
	return options;
}

WideWriteOptions
wide_write_options(void)
{
	bool in_batch = batch != NULL && batch->trigger_depth == trigger_depth();

	return wide_with_transaction_ttl(in_batch ? batch->options : (WideWriteOptions){0});
}
