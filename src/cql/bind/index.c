/*
 * index.c
 *	  Secondary indexes, as a column's option cql_index records them.
 */
#include "postgres.h"

#include "access/reloptions.h"
#include "nodes/makefuncs.h"
#include "storage/lmgr.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "src/catalog/options.h"
#include "src/cql/bind/index.h"
#include "src/cql/bind/terms.h"
#include "src/view/keyed/definition.h"

const char *const cql_index_kinds[] = {"plain", "keys", "values", "entries", "full"};

static void
append_escaped(StringInfo out, char before, const char *text)
{
	appendStringInfoChar(out, before);
	for (; *text != '\0'; text++)
		appendStringInfo(out, strchr(" :=%", *text) ? "%%%02X" : "%c", *text);
}

static char *
unescaped(const char *text, size_t length)
{
	StringInfo out = makeStringInfo();

	for (size_t i = 0; i < length; i++)
	{
		char c = text[i];

		if (c == '%' && i + 2 < length && strchr("23", text[i + 1]) &&
			isxdigit((unsigned char) text[i + 2]))
			i += 2 * hex_decode(&text[i + 1], 2, &c);
		appendStringInfoChar(out, c);
	}
	return out->data;
}

const char *
cql_index_recipe(const CqlIndex *index)
{
	StringInfo recipe = makeStringInfo();

	appendStringInfoString(recipe, cql_index_kinds[index->kind]);
	if (index->class_name != NULL)
		append_escaped(recipe, ':', index->class_name);
	foreach_ptr(DefElem, option, index->options)
	{
		append_escaped(recipe, ':', option->defname);
		append_escaped(recipe, '=', strVal(option->arg));
	}
	return recipe->data;
}

/* SQL can set the option to anything, so all texts mean something. */
CqlIndex *
cql_index_from_recipe(const char *recipe)
{
	CqlIndex *index = palloc0(sizeof(CqlIndex));
	char *rest = NULL;
	const char *kind = strtok_r(pstrdup(recipe), ":", &rest);

	index->kind = CQL_INDEX_FULL;
	while (index->kind > CQL_INDEX_PLAIN &&
		   (kind == NULL || strcmp(kind, cql_index_kinds[index->kind]) != 0))
		index->kind--;

	for (const char *field; kind != NULL && (field = strtok_r(NULL, ":", &rest)) != NULL;)
	{
		const char *value = strchr(field, '=');

		if (value == NULL)
			index->class_name = unescaped(field, strlen(field));
		else
			index->options = lappend(
				index->options,
				makeDefElem(unescaped(field, value - field),
							(Node *) makeString(unescaped(value + 1, strlen(value + 1))), -1));
	}
	cql_interpret_index(index);
	return index;
}

const char *
cql_index_option(const CqlIndex *index, const char *name)
{
	return wide_option(index->options, name);
}

/* As in Java, whatever is not "true" is false. */
bool
cql_index_flag(const CqlIndex *index, const char *name, bool otherwise)
{
	const char *value = cql_index_option(index, name);

	return value ? pg_strcasecmp(value, "true") == 0 : otherwise;
}

static CqlAnalyzer
sasi_analyzer(const CqlIndex *index)
{
	const char *class_name = cql_index_option(index, "analyzer_class");
	const char *delimiter = cql_index_option(index, "delimiter");

	if (!cql_index_flag(index, "analyzed", class_name != NULL))
		return (CqlAnalyzer){0};
	if (class_name == NULL || strcmp(class_name, CQL_ANALYZER_CLASS("Standard")) == 0)
		return (CqlAnalyzer){
			.split = CQL_SPLIT_INTO_WORDS,
			.lower = cql_index_flag(index, "tokenization_normalize_lowercase", false),
			.upper = cql_index_flag(index, "tokenization_normalize_uppercase", false),
			.normalize = true};
	if (strcmp(class_name, CQL_ANALYZER_CLASS("Delimiter")) == 0)
		return (CqlAnalyzer){.split = CQL_SPLIT_AT_DELIMITER,
							 .delimiter = delimiter ? delimiter : ","};
	if (strcmp(class_name, CQL_ANALYZER_CLASS("NonTokenizing")) == 0)
		return (CqlAnalyzer){.lower = !cql_index_flag(index, "case_sensitive", true) ||
									  cql_index_flag(index, "normalize_lowercase", false),
							 .upper = cql_index_flag(index, "normalize_uppercase", false),
							 .normalize = true};
	return (CqlAnalyzer){0};
}

void
cql_interpret_index(CqlIndex *index)
{
	const char *mode = cql_index_option(index, "mode");

	if (index->class_name == NULL)
		index->method = CQL_INDEX_LEGACY;
	else if (strcmp(index->class_name, CQL_SASI_CLASS) == 0)
	{
		index->method = CQL_INDEX_SASI;
		index->analyzer = sasi_analyzer(index);
		index->finds_infixes = mode != NULL && pg_strcasecmp(mode, "contains") == 0;
	}
	else
	{
		index->method = CQL_INDEX_SAI;
		index->analyzer = (CqlAnalyzer){.lower = !cql_index_flag(index, "case_sensitive", true),
										.normalize = cql_index_flag(index, "normalize", false),
										.unaccent = cql_index_flag(index, "ascii", false)};
	}
}

bool
cql_is_keyed_by_column(const CqlIndex *index)
{
	const CqlColumn *column = index->column;

	return index->method == CQL_INDEX_LEGACY && column->role != CQL_STATIC &&
		   cql_is_scalar(column->type) && wide_key_type(column->sql_type) != NULL;
}

const WideView *
cql_index_view(const CqlTable *table, const CqlIndex *index)
{
	Oid relid = get_relname_relid(index->name, table->schema);

	foreach_ptr(WideView, view, OidIsValid(relid) ? cql_views(table->relid) : NIL)
	{
		if (view->relid == relid &&
			(cql_is_keyed_by_column(index) || cql_terms_call(linitial(view->keys)) != NULL))
			return view;
	}
	return NULL;
}

/* The system tables describe a table that another has locked, and must not wait for it. */
static bool
has_view(const CqlTable *table, const CqlIndex *index)
{
	if (ConditionalLockRelationOid(table->relid, AccessShareLock))
		return cql_index_view(table, index) != NULL;

	Oid relid = get_relname_relid(index->name, table->schema);

	return wide_is_wide(relid) && wide_view_options(relid).source != NULL &&
		   wide_view_base(relid) == table->relid;
}

List *
cql_indexes(const CqlTable *table, const CqlColumn *column)
{
	List *indexes = NIL;
	char *rest = NULL;

	if (column->indexes == NULL)
		return NIL;

	for (char *entry = strtok_r(pstrdup(column->indexes), " ", &rest); entry != NULL;
		 entry = strtok_r(NULL, " ", &rest))
	{
		size_t length = strcspn(entry, ":");
		CqlIndex *index = cql_index_from_recipe(entry + length);

		index->name = pnstrdup(entry, length);
		index->column = column;
		index->has_view = has_view(table, index);

		/* SQL may have dropped the view.  An index of terms can do without. */
		if (index->has_view || !cql_is_keyed_by_column(index))
			indexes = lappend(indexes, index);
	}
	return indexes;
}

bool
cql_mentions_index(Oid relid, const char *name)
{
	HeapTuple tuple;
	bool mentioned = false;

	for (AttrNumber attnum = 1;
		 !mentioned && HeapTupleIsValid(tuple = SearchSysCache2(ATTNUM, ObjectIdGetDatum(relid),
																Int16GetDatum(attnum)));
		 attnum++)
	{
		bool is_null;
		Datum options = SysCacheGetAttr(ATTNUM, tuple, Anum_pg_attribute_attfdwoptions, &is_null);
		const char *indexes =
			is_null ? NULL : wide_option(untransformRelOptions(options), "cql_index");

		mentioned = indexes != NULL && strstr(indexes, name) != NULL;
		ReleaseSysCache(tuple);
	}
	return mentioned;
}

/* SAI knows a uuid for one, and so takes only =, unless the column descends. */
static bool
serves_ranges(const CqlIndex *index)
{
	const CqlType *type = index->column->type;

	if (index->kind != CQL_INDEX_PLAIN || cql_is_text(type))
		return false;
	if (index->method == CQL_INDEX_SASI)
		return !index->finds_infixes;
	return index->method == CQL_INDEX_SAI && cql_is_scalar(type) && type->kind != CQL_BOOLEAN &&
		   (type->kind != CQL_UUID || index->column->descending);
}

bool
cql_index_serves(const CqlIndex *index, CqlOperator op, bool on_element)
{
	if (on_element)
		return index->kind == CQL_INDEX_ENTRIES;
	switch (op)
	{
		case CQL_EQ:
			return (index->kind == CQL_INDEX_PLAIN || index->kind == CQL_INDEX_FULL) &&
				   index->analyzer.split == CQL_SPLIT_NEVER;
		case CQL_LT:
		case CQL_LE:
		case CQL_GT:
		case CQL_GE:
			return serves_ranges(index);
		case CQL_LIKE:
			return index->method == CQL_INDEX_SASI && cql_is_text(index->column->type);
		case CQL_CONTAINS:
			return index->kind == CQL_INDEX_VALUES;
		case CQL_CONTAINS_KEY:
			return index->kind == CQL_INDEX_KEYS;
		default:
			return false;
	}
}

bool
cql_index_matches(const CqlIndex *index, CqlMatch match)
{
	if (match == CQL_MATCH_PREFIX)
		return !index->finds_infixes || index->analyzer.split == CQL_SPLIT_NEVER;
	return match == CQL_MATCH_WHOLE || index->finds_infixes;
}
