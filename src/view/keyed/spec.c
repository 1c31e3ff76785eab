/*
 * spec.c
 *	  From the arguments of wide.create_view() to a query and a key.
 *
 * A view has the columns that it takes from its base in the base's order, and
 * after them the expressions of its key.
 */
#include "postgres.h"

#include "nodes/makefuncs.h"
#include "parser/parse_relation.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/ruleutils.h"
#include "utils/varlena.h"

#include "src/catalog/table.h"
#include "src/compat.h"
#include "src/view/keyed/definition.h"
#include "src/view/keyed/spec.h"
#include "src/view/keyed/syntax.h"

/* The item that is just this column of the base, or NULL. */
static const WideKeyItem *
find_item(List *items, AttrNumber attnum)
{
	ListCell *cell;

	foreach(cell, items)
	{
		const WideKeyItem *item = lfirst(cell);

		if (IsA(item->expr, Var) && ((Var *) item->expr)->varattno == attnum)
			return item;
	}
	return NULL;
}

static WideKeyItem *
column_item(Relation base, AttrNumber attnum)
{
	Form_pg_attribute attribute = TupleDescAttr(RelationGetDescr(base), attnum - 1);
	WideKeyItem *item = palloc0(sizeof(WideKeyItem));

	item->expr = (Node *) makeVar(1, attnum, attribute->atttypid, attribute->atttypmod,
								  attribute->attcollation, 0);
	item->name = NameStr(attribute->attname);
	return item;
}

/* The columns of the base's key that the view's lacks, each in its own direction. */
static List *
missing_key(Relation base, List *key)
{
	const WideTable *table = wide_table(base);
	List *items = NIL;

	for (int i = 0; i < table->nkeys; i++)
		if (!find_item(key, table->keys[i].attnum))
		{
			WideKeyItem *item = column_item(base, table->keys[i].attnum);

			item->direction = table->keys[i].descending ? SORTBY_DESC : SORTBY_DEFAULT;
			items = lappend(items, item);
		}
	return items;
}

/* A column by its exact name, or else by that name read as an identifier. */
static AttrNumber
find_column(Relation base, const char *name)
{
	int attnum = attnameAttNum(base, name, false);
	List *identifiers;

	if (attnum == InvalidAttrNumber && SplitIdentifierString(pstrdup(name), ',', &identifiers) &&
		list_length(identifiers) == 1)
		attnum = attnameAttNum(base, linitial(identifiers), false);
	if (attnum == InvalidAttrNumber)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
				errmsg("column \"%s\" of wide table \"%s\" does not exist", name,
					   RelationGetRelationName(base)));
	return (AttrNumber) attnum;
}

/* The item that is this column, under its own name, as a domain over its type; or NULL. */
static const WideKeyItem *
find_stand_in(List *items, Relation base, AttrNumber attnum)
{
	foreach_ptr(const WideKeyItem, item, items)
	{
		const Expr *column =
			IsA(item->expr, CoerceToDomain) ? ((CoerceToDomain *) item->expr)->arg : NULL;

		if (column != NULL && IsA(column, Var) && ((const Var *) column)->varattno == attnum &&
			attnameAttNum(base, item->name, false) == attnum)
			return item;
	}
	return NULL;
}

/* The view's columns, as items. */
static List *
choose_columns(Relation base, const WideViewRequest *request, List *key)
{
	const WideTable *table = wide_table(base);
	Bitmapset *wanted = NULL;
	List *columns = NIL;
	ListCell *cell;

	foreach(cell, request->columns)
		wanted = bms_add_member(wanted, find_column(base, lfirst(cell)));

	for (AttrNumber attnum = 1; attnum <= table->natts; attnum++)
	{
		const WideKeyItem *item = find_item(key, attnum);

		item = item ? item : find_stand_in(key, base, attnum);
		if (item)
			columns = lappend(columns, (void *) item);
		else if (!table->columns[attnum - 1].dropped &&
				 (request->all_columns || bms_is_member(attnum, wanted)))
			columns = lappend(columns, column_item(base, attnum));
	}
	return list_concat_unique_ptr(columns, key);
}

static void
check_names(List *columns)
{
	for (int i = 1; i < list_length(columns); i++)
		for (int j = 0; j < i; j++)
		{
			const WideKeyItem *earlier = list_nth(columns, j);
			const WideKeyItem *later = list_nth(columns, i);

			if (strcmp(earlier->name, later->name) == 0)
				ereport(ERROR, errcode(ERRCODE_DUPLICATE_COLUMN),
						errmsg("a wide view cannot have column \"%s\" twice", later->name),
						equal(earlier->expr, later->expr)
							? 0
							: errhint("Give the expression another name with AS."));
		}
}

static char *
format_key(List *items)
{
	StringInfo text = makeStringInfo();
	ListCell *cell;

	foreach(cell, items)
	{
		const WideKeyItem *item = lfirst(cell);

		appendStringInfo(text, "%s%s%s", text->len > 0 ? ", " : "", quote_identifier(item->name),
						 item->direction == SORTBY_DESC ? " DESC" : "");
	}
	return items ? text->data : NULL;
}

static char *
format_query(Relation base, List *columns, Node *filter)
{
	const char *name = RelationGetRelationName(base);
	List *context = deparse_context_for(name, RelationGetRelid(base));
	StringInfo query = makeStringInfo();
	ListCell *cell;

	foreach(cell, columns)
	{
		const WideKeyItem *item = lfirst(cell);

		appendStringInfo(query, "%s %s AS %s", query->len > 0 ? "," : "SELECT",
						 deparse_expression(item->expr, context, false, false),
						 quote_identifier(item->name));
	}
	appendStringInfo(
		query, " FROM ONLY %s",
		quote_qualified_identifier(get_namespace_name(RelationGetNamespace(base)), name));
	if (filter)
		appendStringInfo(query, " WHERE %s", deparse_expression(filter, context, false, false));
	return query->data;
}

static List *
parse_partition_key(Relation base, const char *text)
{
	List *items = wide_parse_key(base, text, "partition key");
	ListCell *cell;

	if (items == NIL)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("a wide view needs a partition key"));
	foreach(cell, items)
		if (((WideKeyItem *) lfirst(cell))->direction != SORTBY_DEFAULT)
			ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR),
					errmsg("invalid partition key of a wide view"),
					errdetail("Only a clustering key takes ASC or DESC."));
	return items;
}

WideViewSpec
wide_view_spec(Relation base, const WideViewRequest *request)
{
	if (wide_table(base)->feed.name != NULL)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("cannot make a view of \"%s\", which holds a feed",
					   RelationGetRelationName(base)));

	List *partition = parse_partition_key(base, request->partition_key);
	List *clustering = request->clustering_key
						   ? wide_parse_key(base, request->clustering_key, "clustering key")
						   : NIL;

	clustering =
		list_concat(clustering, missing_key(base, list_concat_copy(partition, clustering)));

	List *columns = choose_columns(base, request, list_concat_copy(partition, clustering));
	Node *filter = request->filter ? wide_parse_filter(base, request->filter) : NULL;

	check_names(columns);
	return (WideViewSpec){.query = format_query(base, columns, filter),
						  .partition_key = format_key(partition),
						  .clustering_key = format_key(clustering)};
}

char *
wide_source_with_column(Oid source, Relation base, AttrNumber attnum)
{
	Query *query = wide_source_query(source);
	List *columns = NIL;
	ListCell *cell;

	wide_renumber_base(query);
	foreach(cell, query->targetList)
	{
		const TargetEntry *entry = lfirst(cell);
		WideKeyItem *item = palloc0(sizeof(WideKeyItem));

		item->expr = (Node *) entry->expr;
		item->name = get_attname(source, entry->resno, false);
		columns = lappend(columns, item);
	}
	return format_query(base, lappend(columns, column_item(base, attnum)), query->jointree->quals);
}
