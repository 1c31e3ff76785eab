/*
 * script.c
 *	  Advice written out: the statements that build its table, in SQL and in CQL.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "commands/defrem.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "src/advise/design/columns.h"
#include "src/advise/design/rewrite.h"
#include "src/advise/judge/script.h"
#include "src/compat.h"
#include "src/cql/bind/expr.h"
#include "src/cql/schema/schema.h"
#include "src/cql/types/type.h"
#include "src/query/query.h"

/* ---- Names ---- */

/* With a number, if the name is a relation's or has been given out. */
static RangeVar *
free_name(char *schema, const char *stem, const char *suffix, List **taken)
{
	RangeVar *name = makeRangeVar(schema, makeObjectName(stem, suffix, NULL), -1);

	for (int number = 2;
		 OidIsValid(RangeVarGetRelid(name, NoLock, true)) || list_member(*taken, name); number++)
		name->relname = makeObjectName(stem, suffix, psprintf("%d", number));
	*taken = lappend(*taken, name);
	return name;
}

RangeVar *
wide_default_name(const WideDesign *design, List **taken)
{
	const WideJoin *join = design->join;
	const char *table = join->ntables > 0 ? get_rel_name(join->tables[0].relid) : "rows";
	bool keyless = wide_design_is_one_partition(design);
	char *key = design->grain == WIDE_UNGROUPED ? "by" : "totals_by";

	foreach_ptr(WideDesignColumn, column,
				keyless ? list_copy_head(design->clustering, 1) : design->partition)
	{
		/* A group that can be NULL is keyed by a test of that first. */
		const WideDesignColumn *origin =
			IsA(column->expr, NullTest) ? wide_design_find(design, column->origin) : NULL;

		key = psprintf("%s_%s", key, (origin != NULL ? origin : column)->name);
	}
	return free_name(NULL, table, keyless && design->clustering == NIL ? "totals" : key, taken);
}

static char *
quoted(const RangeVar *name)
{
	return quote_qualified_identifier(name->schemaname, name->relname);
}

/* ---- SQL ---- */

static void
append_copy(StringInfo ddl, const WideAdvice *advice, const RangeVar *name)
{
	const WideDesign *design = advice->design;
	char *source = wide_deparse_query(wide_design_source(design), true);
	char *quote = "$$";

	for (int number = 1; strstr(source, quote) != NULL; number++)
		quote = psprintf("$q%d$", number);
	appendStringInfo(ddl, "SELECT wide.denormalize(%s, %s\n %s\n%s, partition_key => %s",
					 quote_literal_cstr(quoted(name)), quote, source, quote,
					 quote_literal_cstr(wide_design_key_text(design->partition, false)));
	if (design->clustering != NIL)
		appendStringInfo(ddl, ", clustering_key => %s",
						 quote_literal_cstr(wide_design_key_text(design->clustering, true)));
	appendStringInfoString(ddl, advice->manual != NULL ? ", refresh => 'manual');" : ");");
}

/* Returns the name of what the design's query reads: the copy, or a view of it that this adds. */
static char *
append_ranking(StringInfo ddl, const WideDesign *design, const RangeVar *copy, List **orders,
			   List **views, List **taken)
{
	char *order = wide_design_key_text(design->ranking, true);

	if (design->ranking == NIL)
		return quoted(copy);
	for (int i = 0; i < list_length(*orders); i++)
		if (strcmp(list_nth(*orders, i), order) == 0)
			return list_nth(*views, i);

	char *view = quoted(free_name(copy->schemaname, copy->relname, "ranked", taken));

	appendStringInfo(ddl, "\nSELECT wide.create_view(%s, %s, %s, %s);", quote_literal_cstr(view),
					 quote_literal_cstr(quoted(copy)),
					 quote_literal_cstr(wide_design_key_text(design->partition, false)),
					 quote_literal_cstr(order));
	*orders = lappend(*orders, order);
	*views = lappend(*views, view);
	return view;
}

void
wide_write_out(WideAdvice *advice, const RangeVar *name, List **taken)
{
	StringInfo ddl = makeStringInfo();
	List *orders = NIL;
	List *views = NIL;

	append_copy(ddl, advice, name);
	foreach_ptr(WideAdvice, served, advice->served)
		served->rewritten = wide_rewrite(
			served->design, append_ranking(ddl, served->design, name, &orders, &views, taken));
	foreach_ptr(WideAdvice, served, advice->served)
		served->ddl = ddl->data;
	advice->rankings = list_length(views);
}

/* ---- CQL ---- */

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

char *
wide_design_cql(const WideDesign *design, const RangeVar *name)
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
