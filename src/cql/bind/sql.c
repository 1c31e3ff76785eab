/*
 * sql.c
 *	  Building SQL, and running it with cached plans.
 *
 * Every value is a parameter, even one that CQL gave as a literal, so statements
 * of one shape share a plan.  The text qualifies all its names, and PostgreSQL
 * makes a saved plan anew when something that it depends on changes.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "common/hashfn.h"
#include "utils/builtins.h"
#include "utils/hsearch.h"
#include "utils/memutils.h"

#include "src/cql/bind/sql.h"

#define MAX_PLANS 512

/* The key is the text, followed by the types of the parameters. */
typedef struct CachedSql
{
	StringInfoData key;
	SPIPlanPtr plan;
} CachedSql;

static MemoryContext cache_context = NULL;
static HTAB *cache = NULL;

CqlSql *
cql_sql(const char *start)
{
	CqlSql *sql = palloc0(sizeof(CqlSql));

	initStringInfo(&sql->text);
	cql_sql_add(sql, start);
	sql->capacity = 8;
	sql->params = makeParamList(sql->capacity);
	sql->params->numParams = 0;
	return sql;
}

void
cql_sql_add(CqlSql *sql, const char *text)
{
	appendStringInfoString(&sql->text, text);
}

int
cql_sql_add_datum(CqlSql *sql, Oid type, Datum datum)
{
	int parameter = sql->params->numParams;
	char number[MAXINT8LEN + 1] = "$";

	if (parameter == sql->capacity)
	{
		ParamListInfo more = makeParamList(sql->capacity *= 2);

		memcpy(more->params, sql->params->params, sizeof(ParamExternData) * parameter);
		sql->params = more;
	}
	sql->params->numParams = parameter + 1;
	sql->params->params[parameter] = (ParamExternData){datum, false, PARAM_FLAG_CONST, type};
	pg_ltoa(parameter + 1, number + 1);
	cql_sql_add(sql, number);
	return parameter;
}

int
cql_sql_add_value(CqlSql *sql, const CqlColumn *column, const CqlValue *value)
{
	int parameter = cql_sql_add_datum(sql, column->sql_type, 0);

	cql_sql_set_value(sql, parameter, column, value);
	return parameter;
}

int
cql_sql_add_text(CqlSql *sql, const char *text)
{
	int parameter = cql_sql_add_datum(sql, TEXTOID, text ? CStringGetTextDatum(text) : 0);

	sql->params->params[parameter].isnull = text == NULL;
	return parameter;
}

void
cql_sql_set_value(CqlSql *sql, int parameter, const CqlColumn *column, const CqlValue *value)
{
	ParamExternData *data = &sql->params->params[parameter];

	data->isnull = value == NULL;
	data->value = value ? cql_to_datum(column->type, column->sql_type, value) : 0;
}

static uint32
hash_key(const void *key, Size size)
{
	const StringInfoData *text = key;

	return hash_bytes((const unsigned char *) text->data, text->len);
}

static int
compare_keys(const void *a, const void *b, Size size)
{
	const StringInfoData *x = a;
	const StringInfoData *y = b;

	return x->len != y->len || memcmp(x->data, y->data, x->len) != 0;
}

static void
create_cache(void)
{
	cache_context = AllocSetContextCreate(TopMemoryContext, "CQL plans", ALLOCSET_DEFAULT_SIZES);

	HASHCTL control = {.keysize = sizeof(StringInfoData),
					   .entrysize = sizeof(CachedSql),
					   .hash = hash_key,
					   .match = compare_keys,
					   .hcxt = cache_context};

	cache = hash_create("CQL plans", MAX_PLANS, &control,
						HASH_ELEM | HASH_FUNCTION | HASH_COMPARE | HASH_CONTEXT);
}

void
cql_trim_plans(void)
{
	HASH_SEQ_STATUS scan;
	CachedSql *entry;

	if (cache == NULL || hash_get_num_entries(cache) < MAX_PLANS)
		return;

	hash_seq_init(&scan, cache);
	while ((entry = hash_seq_search(&scan)) != NULL)
		SPI_freeplan(entry->plan);
	cache = NULL;
	MemoryContextDelete(cache_context);
}

/* CQL fixes the way to the rows, so no value could lead to a better plan than the generic one. */
static SPIPlanPtr
find_plan(CqlSql *sql)
{
	int nparams = sql->params->numParams;
	Oid *types = palloc(sizeof(Oid) * nparams);

	for (int i = 0; i < nparams; i++)
		types[i] = sql->params->params[i].ptype;
	appendStringInfoChar(&sql->text, '\0');
	appendBinaryStringInfo(&sql->text, (const char *) types, (int) sizeof(Oid) * nparams);

	if (cache == NULL)
		create_cache();

	CachedSql *entry = hash_search(cache, &sql->text, HASH_FIND, NULL);

	if (entry != NULL)
		return entry->plan;

	SPIPlanPtr plan = SPI_prepare_cursor(sql->text.data, nparams, types,
										 CURSOR_OPT_GENERIC_PLAN | CURSOR_OPT_FAST_PLAN);
	StringInfoData key = sql->text;

	if (plan == NULL || SPI_keepplan(plan) != 0)
		elog(ERROR, "could not prepare \"%s\": %s", sql->text.data,
			 SPI_result_code_string(SPI_result));
	key.data = memcpy(MemoryContextAlloc(cache_context, key.len), key.data, key.len);
	entry = hash_search(cache, &key, HASH_ENTER, NULL);
	entry->plan = plan;
	return plan;
}

/* SPI leaves its own memory context current. */
static void
execute(CqlSql *sql, DestReceiver *receiver)
{
	MemoryContext context = CurrentMemoryContext;
	SPIExecuteOptions options = {
		.params = sql->params, .read_only = receiver != NULL, .dest = receiver};

	if (sql->plan == NULL)
		sql->plan = find_plan(sql);

	int status = SPI_execute_plan_extended(sql->plan, &options);

	if (status < 0)
		elog(ERROR, "could not run \"%s\": %s", sql->text.data, SPI_result_code_string(status));
	MemoryContextSwitchTo(context);
}

uint64
cql_sql_run(CqlSql *sql)
{
	execute(sql, NULL);
	return SPI_processed;
}

void
cql_sql_read(CqlSql *sql, DestReceiver *receiver)
{
	execute(sql, receiver);
}

void
cql_run_ddl(const char *command)
{
	MemoryContext context = CurrentMemoryContext;
	int status = SPI_execute(command, false, 0);

	if (status < 0)
		elog(ERROR, "could not run \"%s\": %s", command, SPI_result_code_string(status));
	MemoryContextSwitchTo(context);
}
