/*
 * options.c
 *	  Validating and parsing options.
 */
#include "postgres.h"

#include "access/reloptions.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/indexing.h"
#include "catalog/pg_attribute.h"
#include "catalog/pg_foreign_table.h"
#include "commands/defrem.h"
#include "foreign/foreign.h"
#include "nodes/makefuncs.h"
#include "parser/scansup.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/inval.h"
#include "utils/rel.h"
#include "utils/syscache.h"
#include "utils/timestamp.h"
#include "utils/varlena.h"

#include "src/catalog/options.h"
#include "src/compat.h"
#include "src/types/clock.h"

typedef enum OptionForm
{
	FORM_COLUMNS,
	FORM_ORDERED_COLUMNS,
	FORM_NAME,
	FORM_TTL,
	FORM_BOOL,
	FORM_ON_CONFLICT,
	FORM_TEXT
} OptionForm;

typedef struct Option
{
	const char *name;
	Oid catalog;
	OptionForm form;
	bool internal; /* set by the extension, and so not suggested */
} Option;

static const Option known_options[] = {
	{"partition_key", ForeignTableRelationId, FORM_COLUMNS, false},
	{"clustering_key", ForeignTableRelationId, FORM_ORDERED_COLUMNS, false},
	{"default_ttl", ForeignTableRelationId, FORM_TTL, false},
	{"ttl_column", ForeignTableRelationId, FORM_NAME, false},
	{"ttl_ignore_ancient", ForeignTableRelationId, FORM_BOOL, false},
	{"on_conflict", ForeignTableRelationId, FORM_ON_CONFLICT, false},
	{"allow_filtering", ForeignTableRelationId, FORM_BOOL, false},
	{"allow_joins", ForeignTableRelationId, FORM_BOOL, false},
	{"static", AttributeRelationId, FORM_BOOL, false},
	{"attributes", AttributeRelationId, FORM_BOOL, false},
	{"store", ForeignTableRelationId, FORM_TEXT, true},
	{"source", ForeignTableRelationId, FORM_TEXT, true},
	{"refresh", ForeignTableRelationId, FORM_TEXT, true},
	{"denormalized", ForeignTableRelationId, FORM_BOOL, true},
	{"all_columns", ForeignTableRelationId, FORM_BOOL, true},
	{"unique_columns", ForeignTableRelationId, FORM_TEXT, true},
	{"base_privileges", ForeignTableRelationId, FORM_BOOL, true},
	{"building", ForeignTableRelationId, FORM_TEXT, true},
	{"refreshed", ForeignTableRelationId, FORM_TEXT, true},
	{"cql_options", ForeignTableRelationId, FORM_TEXT, true},
	{"feed", ForeignTableRelationId, FORM_TEXT, true},
	{"old_rows", ForeignTableRelationId, FORM_BOOL, true},
	{"epoch", ForeignTableRelationId, FORM_TEXT, true},
	{"missing", AttributeRelationId, FORM_TEXT, true},
	{"cql_type", AttributeRelationId, FORM_TEXT, true},
	{"cql_index", AttributeRelationId, FORM_TEXT, true},
};

#define MAX_TYPO_DISTANCE 3

const char *
wide_option(List *options, const char *name)
{
	foreach_node(DefElem, option, options)
		if (strcmp(option->defname, name) == 0)
			return defGetString(option);
	return NULL;
}

static void
bad_value(const char *option, const char *value, const char *detail)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("invalid value for option \"%s\": \"%s\"", option, value),
			errdetail_internal("%s", detail));
}

bool
wide_is_strict(List *options)
{
	const char *value = wide_option(options, "on_conflict");

	if (value == NULL)
		return false;

	const char *word = TextDatumGetCString(DirectFunctionCall1(btrim1, CStringGetTextDatum(value)));

	if (pg_strcasecmp(word, "error") != 0 && pg_strcasecmp(word, "upsert") != 0)
		bad_value("on_conflict", value, "It must be upsert or error.");
	return pg_strcasecmp(word, "error") == 0;
}

bool
wide_bool_option(List *options, const char *name)
{
	const char *value = wide_option(options, name);
	bool result = false;

	if (value != NULL &&
		!parse_bool(TextDatumGetCString(DirectFunctionCall1(btrim1, CStringGetTextDatum(value))),
					&result))
		bad_value(name, value, "It must be true or false.");
	return result;
}

static const char *
skip_space(const char *at)
{
	while (scanner_isspace(*at))
		at++;
	return at;
}

/* Reads an identifier and the space around it.  NULL if there is none. */
static char *
read_identifier(const char **text)
{
	const char *start = skip_space(*text);
	const char *at = start;
	StringInfoData name;

	if (*at != '"')
	{
		at += strcspn(at, ",\"() \t\n\r\f");
		*text = skip_space(at);
		return at > start ? downcase_truncate_identifier(start, (int) (at - start), false) : NULL;
	}

	initStringInfo(&name);
	for (at++; *at != '"' || *++at == '"'; at++)
	{
		if (*at == '\0')
			return NULL;
		appendStringInfoChar(&name, *at);
	}
	*text = skip_space(at);
	truncate_identifier(name.data, name.len, false);
	return name.len > 0 ? name.data : NULL;
}

/* CQL puts such a list in parentheses, which are accepted. */
List *
wide_parse_columns(const char *option, const char *value, bool directions)
{
	const char *at = skip_space(value);
	bool enclosed = *at == '(';
	List *columns = NIL;

	for (at += enclosed;; at++)
	{
		WideKeyName *column = palloc0(sizeof(WideKeyName));

		column->name = read_identifier(&at);
		if (column->name == NULL)
			bad_value(option, value, "It must be a list of column names, separated by commas.");
		columns = lappend(columns, column);

		const char *word = read_identifier(&at);

		column->descending = word != NULL && strcmp(word, "desc") == 0;
		if (word != NULL && !column->descending && strcmp(word, "asc") != 0)
			bad_value(option, value, psprintf("Expected a comma before \"%s\".", word));
		if (word != NULL && !directions)
			bad_value(option, value, "Only a clustering key has ASC or DESC.");
		if (*at != ',')
			break;
	}
	if (enclosed ? *at != ')' || *skip_space(at + 1) != '\0' : *at != '\0')
		bad_value(option, value, "It must be a list of column names, separated by commas.");
	return columns;
}

char *
wide_parse_name(const char *option, const char *value)
{
	const char *at = value;
	char *name = read_identifier(&at);

	if (name == NULL || *at != '\0')
		bad_value(option, value, "It must be one name.");
	return name;
}

static void
name_option(void *option)
{
	errcontext("option \"%s\"", (const char *) option);
}

int64
wide_parse_ttl(const char *option, const char *value)
{
	ErrorContextCallback context = {error_context_stack, name_option, unconstify(char *, option)};

	error_context_stack = &context;

	int64 ttl = wide_ttl_from_interval(DatumGetIntervalP(DirectFunctionCall3(
		interval_in, CStringGetDatum(value), ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1))));

	error_context_stack = context.previous;
	return ttl;
}

static void
unknown_option(const char *name, Oid catalog)
{
	const char *closest = NULL;
	int least = MAX_TYPO_DISTANCE + 1;
	StringInfoData valid;

	initStringInfo(&valid);
	for (size_t i = 0; i < lengthof(known_options); i++)
	{
		const char *known = known_options[i].name;

		if (known_options[i].catalog != catalog || known_options[i].internal)
			continue;

		int distance =
			varstr_levenshtein(name, (int) strlen(name), known, (int) strlen(known), 1, 1, 1, true);

		appendStringInfo(&valid, "%s%s", valid.len > 0 ? ", " : "", known);
		if (distance < least)
		{
			least = distance;
			closest = known;
		}
	}
	ereport(ERROR, errcode(ERRCODE_FDW_INVALID_OPTION_NAME), errmsg("invalid option \"%s\"", name),
			closest != NULL ? errhint("Perhaps you meant the option \"%s\".", closest)
			: valid.len > 0 ? errhint("Valid options in this context are: %s.", valid.data)
							: errhint("There are no valid options in this context."));
}

static void
check_option(DefElem *given, Oid catalog)
{
	const char *name = given->defname;
	const char *value = defGetString(given);

	for (size_t i = 0; i < lengthof(known_options); i++)
	{
		OptionForm form = known_options[i].form;

		if (known_options[i].catalog != catalog || strcmp(known_options[i].name, name) != 0)
			continue;
		if (form == FORM_COLUMNS || form == FORM_ORDERED_COLUMNS)
			wide_parse_columns(name, value, form == FORM_ORDERED_COLUMNS);
		else if (form == FORM_NAME)
			wide_parse_name(name, value);
		else if (form == FORM_TTL)
			wide_parse_ttl(name, value);
		else if (form == FORM_ON_CONFLICT)
			wide_is_strict(list_make1(given));
		else if (form == FORM_BOOL)
			wide_bool_option(list_make1(given), name);
		return;
	}
	unknown_option(name, catalog);
}

PG_FUNCTION_INFO_V1(wide_fdw_validator);

/* Checks each option alone.  The event trigger checks them against the table. */
Datum
wide_fdw_validator(PG_FUNCTION_ARGS)
{
	foreach_node(DefElem, option, untransformRelOptions(PG_GETARG_DATUM(0)))
		check_option(option, PG_GETARG_OID(1));
	PG_RETURN_VOID();
}

/* Sets, or with NULL drops, an option in a copy of a catalog's row, and stores that. */
static void
set_option(Oid catalog_id, HeapTuple tuple, int column, const char *name, const char *value)
{
	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for the owner of option \"%s\"", name);

	Relation catalog = table_open(catalog_id, RowExclusiveLock);
	bool isnull;
	Datum stored = heap_getattr(tuple, column, RelationGetDescr(catalog), &isnull);
	Datum array = isnull ? (Datum) 0 : stored;
	bool present = wide_option(untransformRelOptions(array), name) != NULL;

	if (value != NULL || present)
	{
		DefElem *change = makeDefElemExtended(
			NULL, pstrdup(name), value != NULL ? (Node *) makeString(pstrdup(value)) : NULL,
			value == NULL ? DEFELEM_DROP
			: present	  ? DEFELEM_SET
						  : DEFELEM_ADD,
			-1);

		array = transformGenericOptions(catalog_id, array, list_make1(change), InvalidOid);
		isnull = array == (Datum) 0;
		tuple = heap_modify_tuple_by_cols(tuple, RelationGetDescr(catalog), 1, &column, &array,
										  &isnull);
		CatalogTupleUpdate(catalog, &tuple->t_self, tuple);
	}
	table_close(catalog, RowExclusiveLock);
}

void
wide_set_table_option(Oid relid, const char *name, const char *value)
{
	set_option(ForeignTableRelationId,
			   SearchSysCacheCopy1(FOREIGNTABLEREL, ObjectIdGetDatum(relid)),
			   Anum_pg_foreign_table_ftoptions, name, value);
	CacheInvalidateRelcacheByRelid(relid);
	CommandCounterIncrement();
}

void
wide_set_column_option(Oid relid, AttrNumber attnum, const char *name, const char *value)
{
	set_option(AttributeRelationId,
			   SearchSysCacheCopy2(ATTNUM, ObjectIdGetDatum(relid), Int16GetDatum(attnum)),
			   Anum_pg_attribute_attfdwoptions, name, value);
	CommandCounterIncrement();
}
