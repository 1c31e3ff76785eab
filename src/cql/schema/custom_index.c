/*
 * custom_index.c
 *	  The class and the options of a new SAI or SASI index.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "nodes/makefuncs.h"

#include "src/cql/bind/expr.h"
#include "src/cql/schema/custom_index.h"

#define refuse(...) ereport(ERROR, errcode(ERRCODE_INVALID_OBJECT_DEFINITION), __VA_ARGS__)

#define is_among(compare, name, ...) is_listed(compare, name, (const char *[]){__VA_ARGS__, NULL})

static bool
is_listed(int (*compare)(const char *, const char *), const char *name, const char **names)
{
	while (*names != NULL && compare(name, *names) != 0)
		names++;
	return *names != NULL;
}

static int
compare_options(const ListCell *a, const ListCell *b)
{
	return strcmp(lfirst_node(DefElem, a)->defname, lfirst_node(DefElem, b)->defname);
}

static List *
read_options(CqlList written)
{
	if (written.count == 0)
		return NIL;

	const CqlOption *option = written.items[0];
	const CqlTerm *map = option->value;
	List *options = NIL;

	if (written.count > 1 || strcmp(option->name, "options") != 0 ||
		(map->kind != CQL_TERM_MAP && (map->kind != CQL_TERM_SET || map->arguments.count > 0)))
		ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR),
				errmsg("an index takes only WITH OPTIONS = {'name': 'value', ...}"));

	for (int i = 0; i < map->arguments.count; i += 2)
	{
		const CqlTerm *name = cql_argument(map, i);
		const CqlTerm *value = cql_argument(map, i + 1);

		if (name->kind != CQL_TERM_STRING || value->kind >= CQL_TERM_NULL)
			ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR),
					errmsg("index option %s needs a quoted name and a constant value",
						   cql_format_term(name)));
		if (is_among(strcmp, name->text, "target", "class_name"))
			refuse(errmsg("\"%s\" cannot be an option of an index", name->text));
		options = lappend(options, makeDefElem(pstrdup(name->text),
											   (Node *) makeString(pstrdup(value->text)), -1));
	}
	list_sort(options, compare_options);
	for (int i = 1; i < list_length(options); i++)
	{
		if (compare_options(list_nth_cell(options, i - 1), list_nth_cell(options, i)) == 0)
			refuse(errmsg("index option \"%s\" is given twice",
						  list_nth_node(DefElem, options, i)->defname));
	}
	return options;
}

static void
check_sai(const CqlIndex *index)
{
	const CqlColumn *column = index->column;
	const CqlType *type = column->type;

	if (index->kind == CQL_INDEX_KEYS || index->kind == CQL_INDEX_VALUES)
		type = type->members[index->kind == CQL_INDEX_KEYS ? 0 : type->nmembers - 1];
	if (type->kind == CQL_BLOB ||
		(index->kind == CQL_INDEX_ENTRIES &&
		 (type->members[0]->kind == CQL_BLOB || type->members[1]->kind == CQL_BLOB)))
		refuse(errmsg("SAI cannot index the blobs of column \"%s\"", column->name),
			   errhint("Leave out USING."));

	foreach_ptr(DefElem, option, index->options)
	{
		if (is_among(strcmp, option->defname, "similarity_function", "maximum_node_connections",
					 "construction_beam_width", "optimize_for"))
			ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("vector search is not supported"));
		if (!is_among(strcmp, option->defname, "case_sensitive", "normalize", "ascii"))
			refuse(errmsg("SAI has no option \"%s\"", option->defname),
				   errhint("Its options are case_sensitive, normalize and ascii."));
		if (!is_among(pg_strcasecmp, strVal(option->arg), "true", "false"))
			refuse(errmsg("index option \"%s\" must be true or false", option->defname));
		if (cql_is_key(column) || !cql_is_text(type))
			refuse(errmsg("index option \"%s\" is only for text outside the primary key",
						  option->defname));
	}
}

static void
check_sasi_analyzer(const CqlIndex *index)
{
	const char *class_name = cql_index_option(index, "analyzer_class");
	const char *delimiter = cql_index_option(index, "delimiter");

	if (class_name != NULL &&
		!is_among(strcmp, class_name, CQL_ANALYZER_CLASS("NoOp"),
				  CQL_ANALYZER_CLASS("NonTokenizing"), CQL_ANALYZER_CLASS("Delimiter"),
				  CQL_ANALYZER_CLASS("Standard")))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("analyzer \"%s\" is not supported", class_name),
				errhint("Give the full name of one of SASI's own, such as %s.",
						CQL_ANALYZER_CLASS("NonTokenizing")));
	if (cql_analyzes(&index->analyzer) && !cql_is_text(index->column->type))
		refuse(errmsg("column \"%s\" is not text, and takes no analyzer", index->column->name));
	if (index->analyzer.split == CQL_SPLIT_AT_DELIMITER && delimiter && pg_mbstrlen(delimiter) != 1)
		refuse(errmsg("index option \"delimiter\" must be one character"));
	if (index->analyzer.split == CQL_SPLIT_NEVER && index->analyzer.normalize &&
		cql_index_option(index, "case_sensitive") &&
		(cql_index_option(index, "normalize_lowercase") ||
		 cql_index_option(index, "normalize_uppercase")))
		refuse(errmsg("case_sensitive cannot go with normalize_lowercase or normalize_uppercase"));
	if (index->analyzer.split == CQL_SPLIT_INTO_WORDS &&
		(cql_index_flag(index, "tokenization_enable_stemming", false) ||
		 cql_index_flag(index, "tokenization_skip_stop_words", false)))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("stemming and stop words are not supported in an index"),
				errhint("Leave those options out, or search with SQL's to_tsvector."));
}

/* Like Cassandra, this passes over options that it does not know. */
static void
check_sasi(const CqlIndex *index)
{
	const CqlColumn *column = index->column;
	const char *mode = cql_index_option(index, "mode");

	if (cql_is_unfrozen(column->type) || column->role == CQL_PARTITION_KEY)
		refuse(errmsg("SASI cannot index column \"%s\"", column->name),
			   errdetail("It takes no collection, and no column of the partition key."),
			   errhint("Leave out CUSTOM and USING."));
	if (mode != NULL && !is_among(pg_strcasecmp, mode, "prefix", "contains", "sparse"))
		refuse(errmsg("SASI has no mode \"%s\"", mode),
			   errhint("Its modes are PREFIX, CONTAINS and SPARSE."));
	if (mode != NULL && pg_strcasecmp(mode, "sparse") == 0 && cql_is_text(column->type))
		refuse(errmsg("mode SPARSE is not for text"));
	check_sasi_analyzer(index);
}

void
cql_read_index_class(CqlIndex *index, const CqlDefinition *definition)
{
	const char *name = definition->index_class;

	if (name == NULL || (!definition->is_custom && pg_strcasecmp(name, "legacy_local_table") == 0))
	{
		if (definition->is_custom)
			refuse(errmsg("a custom index needs USING and a class"), errhint("Add USING 'sai'."));
		if (definition->options.count > 0)
			refuse(errmsg("only an SAI or SASI index takes options"));
		return;
	}
	if (!is_among(pg_strcasecmp, name, "sai", "StorageAttachedIndex") &&
		!is_among(strcmp, name, CQL_SAI_CLASS, CQL_SASI_CLASS))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("index class \"%s\" is not supported", name),
				errhint("Use 'sai' or '%s'.", CQL_SASI_CLASS));

	index->class_name = name;
	index->options = read_options(definition->options);
	cql_interpret_index(index);
	(index->method == CQL_INDEX_SAI ? check_sai : check_sasi)(index);
	cql_check_analyzer(&index->analyzer);
}
