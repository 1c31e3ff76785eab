/*
 * statement.c
 *	  Building statements on one table and running them as the caller.
 *
 * Plans are cached by their text and the types of their parameters, so none is
 * ever stale: a renamed table or column makes another text, and PostgreSQL
 * plans again after any other change.
 */
#include "postgres.h"

#include "lib/ilist.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "src/api/statement.h"

#define MAX_CACHED_PLANS 128

typedef struct CachedStatement
{
	dlist_node node;
	SPIPlanPtr plan;
	int running; /* a trigger may run other statements meanwhile */
	char sql[FLEXIBLE_ARRAY_MEMBER];
} CachedStatement;

/* The most recently used first. */
static dlist_head cache = DLIST_STATIC_INIT(cache);
static int ncached;

WideStatement *
wide_statement_begin(Relation rel, const char *verb)
{
	WideStatement *statement = palloc0(sizeof(WideStatement));
	int natts = RelationGetNumberOfAttributes(rel);

	statement->rel = rel;
	statement->types = palloc(natts * sizeof(Oid));
	statement->values = palloc(natts * sizeof(Datum));
	statement->nulls = palloc(natts);
	initStringInfo(&statement->sql);
	appendStringInfo(&statement->sql, "%s %s", verb,
					 quote_qualified_identifier(get_namespace_name(RelationGetNamespace(rel)),
												RelationGetRelationName(rel)));
	return statement;
}

const char *
wide_quoted_column(Relation rel, AttrNumber attnum)
{
	return quote_identifier(NameStr(TupleDescAttr(RelationGetDescr(rel), attnum - 1)->attname));
}

void
wide_statement_param(WideStatement *statement, Oid type, Datum value, bool isnull)
{
	int i = statement->nparams++;

	Assert(i < RelationGetNumberOfAttributes(statement->rel));
	statement->types[i] = type;
	statement->values[i] = value;
	statement->nulls[i] = isnull ? 'n' : ' ';
	appendStringInfo(&statement->sql, "$%d", i + 1);
}

void
wide_statement_match_key(WideStatement *statement, const Datum *row)
{
	const WideTable *table = wide_table(statement->rel);

	for (int i = 0; i < table->nkeys; i++)
	{
		const WideKeyColumn *key = &table->keys[i];

		appendStringInfo(&statement->sql, "%s%s OPERATOR(pg_catalog.=) ", i > 0 ? " AND " : "",
						 wide_quoted_column(statement->rel, key->attnum));
		wide_statement_param(statement, key->base_type, row[key->attnum - 1], false);
	}
}

static bool
is_plan_of(const CachedStatement *cached, const WideStatement *statement)
{
	if (strcmp(cached->sql, statement->sql.data) != 0)
		return false;
	for (int i = 0; i < statement->nparams; i++)
		if (SPI_getargtypeid(cached->plan, i) != statement->types[i])
			return false;
	return true;
}

static void
evict_oldest(void)
{
	dlist_iter iter;

	dlist_reverse_foreach(iter, &cache)
	{
		CachedStatement *cached = dlist_container(CachedStatement, node, iter.cur);

		if (cached->running == 0)
		{
			dlist_delete(&cached->node);
			ncached--;
			SPI_freeplan(cached->plan);
			pfree(cached);
			return;
		}
	}
}

static pg_noinline CachedStatement *
find_or_prepare(const WideStatement *statement)
{
	dlist_iter iter;

	dlist_foreach(iter, &cache)
	{
		CachedStatement *cached = dlist_container(CachedStatement, node, iter.cur);

		if (is_plan_of(cached, statement))
		{
			dlist_move_head(&cache, &cached->node);
			return cached;
		}
	}

	SPIPlanPtr plan = SPI_prepare_cursor(statement->sql.data, statement->nparams, statement->types,
										 CURSOR_OPT_GENERIC_PLAN);

	if (plan == NULL)
		elog(ERROR, "SPI_prepare failed: %s", SPI_result_code_string(SPI_result));
	if (ncached >= MAX_CACHED_PLANS)
		evict_oldest();

	CachedStatement *cached = MemoryContextAllocZero(
		TopMemoryContext, offsetof(CachedStatement, sql) + statement->sql.len + 1);

	SPI_keepplan(plan);
	cached->plan = plan;
	memcpy(cached->sql, statement->sql.data, statement->sql.len);
	dlist_push_head(&cache, &cached->node);
	ncached++;
	return cached;
}

uint64
wide_statement_write(const WideStatement *statement, WideWriteOptions *options)
{
	CachedStatement *cached = find_or_prepare(statement);
	WideWriteOptions *outer = wide_set_write_options(options);

	cached->running++;
	PG_TRY();
	{
		int status = SPI_execute_plan(cached->plan, statement->values, statement->nulls, false, 0);

		if (status < 0)
			elog(ERROR, "SPI_execute_plan failed: %s", SPI_result_code_string(status));
	}
	PG_FINALLY();
	{
		cached->running--;
		wide_set_write_options(outer);
	}
	PG_END_TRY();
	return SPI_processed;
}
