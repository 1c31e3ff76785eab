/*
 * advise.c
 *	  wide.advise: a design, written out as SQL and as CQL.
 */
#include "postgres.h"

#include <math.h>

#include "catalog/namespace.h"
#include "catalog/pg_class.h"
#include "catalog/pg_type.h"
#include "commands/defrem.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "utils/acl.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/regproc.h"
#include "utils/varlena.h"

#include "src/advise/estimate.h"
#include "src/advise/rewrite.h"
#include "src/compat.h"
#include "src/cql/bind/expr.h"
#include "src/cql/schema/schema.h"
#include "src/cql/types/type.h"
#include "src/query/followable.h"
#include "src/query/query.h"
#include "src/query/restriction.h"

enum
{
	OUT_PARTITION_KEY,
	OUT_CLUSTERING_KEY,
	OUT_DDL,
	OUT_REWRITTEN,
	OUT_CQL,
	OUT_PARTITION_ROWS,
	OUT_PARTITION_BYTES,
	OUT_NOTES,
	OUT_COUNT
};

PG_FUNCTION_INFO_V1(wide_advise);

/* Such as orders_by_customer_id; with a number, if that is taken. */
static RangeVar *
default_name(const WideDesign *design)
{
	const WideJoin *join = design->join;
	const char *table = join->ntables > 0 ? get_rel_name(join->tables[0].relid) : "rows";
	char *key = "by";
	ListCell *cell;

	foreach(cell, design->partition)
		key = psprintf("%s_%s", key, ((WideDesignColumn *) lfirst(cell))->name);

	char *name = makeObjectName(table, key, NULL);

	for (int number = 2; OidIsValid(RelnameGetRelid(name)); number++)
		name = makeObjectName(table, key, psprintf("%d", number));
	return makeRangeVar(NULL, name, -1);
}

/* Why the copy must be refreshed by hand, or NULL. */
static const char *
manual_reason(const WideDesign *design, const char *source)
{
	WideJoin *join = wide_join(wide_analyze_select(source));
	bool numbered = design->source->windowClause != NIL;

	/* That window is the design's own, and a symptom: the cause is of more use. */
	if (numbered)
		join->query->hasWindowFuncs = false;

	const char *reason = wide_join_obstacle(join);

	if (reason == NULL && numbered)
		reason = "Its rows are numbered, for want of a primary key.";
	for (int i = 0; i < join->ntables && reason == NULL; i++)
		if (!object_ownercheck(RelationRelationId, join->tables[i].relid, GetUserId()))
			reason = psprintf("Only the owner of table \"%s\" may have it followed.",
							  get_rel_name(join->tables[i].relid));
	return reason;
}

static char *
ddl_text(WideDesign *design, const char *name)
{
	char *source = wide_deparse_query(wide_design_source(design), true);
	const char *reason = manual_reason(design, source);
	char *quote = "$$";
	StringInfo ddl = makeStringInfo();

	for (int number = 1; strstr(source, quote) != NULL; number++)
		quote = psprintf("$q%d$", number);
	appendStringInfo(ddl, "SELECT wide.denormalize(%s, %s\n %s\n%s, partition_key => %s",
					 quote_literal_cstr(name), quote, source, quote,
					 quote_literal_cstr(wide_design_key_text(design->partition, false)));
	if (design->clustering != NIL)
		appendStringInfo(ddl, ", clustering_key => %s",
						 quote_literal_cstr(wide_design_key_text(design->clustering, true)));
	if (reason != NULL)
	{
		appendStringInfoString(ddl, ", refresh => 'manual'");
		wide_design_note(design,
						 "manual: the copy changes only at wide.refresh_view, for triggers cannot "
						 "follow its query. %s",
						 reason);
	}
	appendStringInfoString(ddl, ");");
	return ddl->data;
}

static void
note_restrictions(WideDesign *design)
{
	const char *restrictions = wide_query_restrictions(design->asked);

	if (restrictions != NULL)
		wide_design_note(design,
						 "security: whoever may read the copy reads all of it, so the rewritten "
						 "query can show what the original hides. %s",
						 restrictions);
}

static void
append_cql_names(StringInfo cql, List *columns, bool directions)
{
	ListCell *cell;

	foreach(cell, columns)
	{
		const WideDesignColumn *column = lfirst(cell);

		appendStringInfo(cql, "%s%s", foreach_current_index(cell) > 0 ? ", " : "",
						 cql_quote_name(column->name));
		if (directions)
			appendStringInfoString(cql, column->descending ? " DESC" : " ASC");
	}
}

/* Even in quotes, the name of a keyspace or a table has only letters, digits and "_". */
static const char *
cql_table_name(const char *name)
{
	char *plain = pstrdup(name);

	for (char *c = plain; *c != '\0'; c++)
		if (!cql_is_word_character(*c))
			*c = '_';
	return cql_quote_name(plain);
}

static char *
cql_text(const WideDesign *design, const RangeVar *name)
{
	StringInfo cql = makeStringInfo();
	ListCell *cell;

	appendStringInfoString(cql, "CREATE TABLE ");
	if (name->schemaname != NULL)
		appendStringInfo(cql, "%s.", cql_table_name(name->schemaname));
	appendStringInfo(cql, "%s (\n", cql_table_name(name->relname));
	foreach(cell, design->columns)
	{
		const WideDesignColumn *column = lfirst(cell);

		appendStringInfo(cql, "    %s %s,\n", cql_quote_name(column->name),
						 cql_format_type(cql_column_type(exprType((Node *) column->expr), NULL)));
	}
	appendStringInfoString(cql, "    PRIMARY KEY ((");
	append_cql_names(cql, design->partition, false);
	appendStringInfoString(cql, design->clustering != NIL ? "), " : ")");
	append_cql_names(cql, design->clustering, false);
	appendStringInfoString(cql, ")\n)");
	if (design->clustering != NIL)
	{
		appendStringInfoString(cql, " WITH CLUSTERING ORDER BY (");
		append_cql_names(cql, design->clustering, true);
		appendStringInfoChar(cql, ')');
	}
	appendStringInfoChar(cql, ';');
	return cql->data;
}

static Datum
text_array(List *strings)
{
	Datum *elements = palloc(list_length(strings) * sizeof(Datum));
	ListCell *cell;

	foreach(cell, strings)
		elements[foreach_current_index(cell)] = CStringGetTextDatum(lfirst(cell));
	return PointerGetDatum(
		construct_array(elements, list_length(strings), TEXTOID, -1, false, TYPALIGN_INT));
}

static Datum
rounded(double number)
{
	return Int64GetDatum((int64) Min(rint(number), 1e18));
}

Datum
wide_advise(PG_FUNCTION_ARGS)
{
	MemoryContext caller = CurrentMemoryContext;
	Datum values[OUT_COUNT];
	bool nulls[OUT_COUNT] = {0};
	TupleDesc desc;

	if (PG_ARGISNULL(0))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("query cannot be null"));
	get_call_result_type(fcinfo, NULL, &desc);
	SPI_connect();
	MemoryContextSwitchTo(caller);

	WideDesign *design = wide_design(wide_analyze_select(text_to_cstring(PG_GETARG_TEXT_PP(0))));
	RangeVar *name = PG_ARGISNULL(1)
						 ? default_name(design)
						 : makeRangeVarFromNameList(textToQualifiedNameList(PG_GETARG_TEXT_PP(1)));
	char *quoted = quote_qualified_identifier(name->schemaname, name->relname);

	/* This gives the design the rest of its columns, so it comes first. */
	values[OUT_REWRITTEN] = CStringGetTextDatum(wide_rewrite(design, quoted));

	WideDesignEstimate estimate = wide_design_estimate(design);
	double rows = estimate.rows / Max(estimate.partitions, 1);

	note_restrictions(design);
	wide_design_warn(design, &estimate);
	values[OUT_PARTITION_KEY] = CStringGetTextDatum(wide_design_key_text(design->partition, false));
	values[OUT_CLUSTERING_KEY] =
		CStringGetTextDatum(wide_design_key_text(design->clustering, true));
	nulls[OUT_CLUSTERING_KEY] = design->clustering == NIL;
	values[OUT_DDL] = CStringGetTextDatum(ddl_text(design, quoted));
	values[OUT_CQL] = CStringGetTextDatum(cql_text(design, name));
	values[OUT_PARTITION_ROWS] = rounded(rows);
	values[OUT_PARTITION_BYTES] = rounded(rows * estimate.row_bytes);
	values[OUT_NOTES] = text_array(design->notes);

	Datum result = HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(desc), values, nulls));

	SPI_finish();
	return result;
}
