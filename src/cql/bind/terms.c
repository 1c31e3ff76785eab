/*
 * terms.c
 *	  The numbers under which an index keeps a row.
 */
#include "postgres.h"

#include <math.h>

#include "catalog/namespace.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "libpq/pqformat.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "src/cql/bind/terms.h"
#include "src/types/murmur3.h"

#define TERMS_FUNCTION "_index_terms"

static void
append_counted(StringInfo out, const char *bytes, int length)
{
	pq_sendint32(out, length);
	appendBinaryStringInfo(out, bytes, length);
}

/* A null adds nothing, so a type that gains a field keeps its terms. */
static void
append_value(StringInfo out, const CqlType *type, const CqlValue *value)
{
	if (value == NULL)
		return;
	if (!cql_is_scalar(type))
	{
		for (int i = 0; i < value->nitems; i++)
			append_value(out, cql_item_type(type, i), value->items[i]);
	}
	else if (type->kind <= CQL_TIMEUUID)
		append_counted(out, value->bytes, value->length);
	else if (cql_is_numeric(type))
	{
		const char *digits = numeric_normalize(value->numeric);

		append_counted(out, digits, (int) strlen(digits));
	}
	else if (cql_is_real(type))
		pq_sendfloat8(out, isnan(value->real) || value->real == 0 ? 0 : value->real);
	else if (type->kind != CQL_DURATION)
		pq_sendint64(out, value->integer);
}

int64
cql_term_of(const CqlType *type, const CqlValue *value, const CqlType *key_type,
			const CqlValue *key)
{
	StringInfoData bytes;

	initStringInfo(&bytes);
	append_value(&bytes, key_type, key);
	append_value(&bytes, type, value);

	int64 term = wide_murmur3_token((const uint8 *) bytes.data, bytes.len);

	pfree(bytes.data);
	return term;
}

static void
add_terms(ArrayBuildState *terms, const CqlIndex *index, const CqlType *type, const CqlValue *value,
		  const CqlType *key_type, const CqlValue *key)
{
	if (value == NULL)
		return;

	List *words = cql_is_text(type) && key == NULL ? cql_analyze(&index->analyzer, value)
												   : list_make1((void *) value);

	foreach_ptr(CqlValue, word, words)
		accumArrayResult(terms, Int64GetDatum(cql_term_of(type, word, key_type, key)), false,
						 INT8OID, CurrentMemoryContext);
	list_free(words);
	CHECK_FOR_INTERRUPTS();
}

Datum
cql_index_terms(const CqlIndex *index, const CqlType *type, const CqlValue *value)
{
	ArrayBuildState *terms = initArrayResult(INT8OID, CurrentMemoryContext, false);
	bool whole =
		index->kind == CQL_INDEX_PLAIN || index->kind == CQL_INDEX_FULL || !cql_is_collection(type);

	if (whole)
		add_terms(terms, index, type, value, NULL, NULL);
	for (int i = 0; !whole && value != NULL && i < value->nitems; i += type->nmembers)
	{
		int side = index->kind == CQL_INDEX_KEYS ? 0 : type->nmembers - 1;

		add_terms(terms, index, type->members[side], value->items[i + side], type->members[0],
				  index->kind == CQL_INDEX_ENTRIES ? value->items[i] : NULL);
	}
	return makeArrayResult(terms, CurrentMemoryContext);
}

/* What passes for text by way of its output function is spelled as the session's settings say. */
static bool
has_one_spelling(const CqlType *type, Oid sql_type)
{
	if (cql_is_text(type))
		return sql_type == TEXTOID || sql_type == VARCHAROID;
	if (cql_is_scalar(type) || sql_type == JSONBOID || sql_type == BYTEAOID)
		return true;
	if (type->kind != CQL_UDT)
		return has_one_spelling(type->members[0], getBaseType(get_element_type(sql_type)));
	for (int i = 0; i < type->nmembers; i++)
	{
		if (!has_one_spelling(type->members[i], type->fields[i].sql_type))
			return false;
	}
	return true;
}

/* InvalidOid until the extension has been updated from 1.0.0. */
static Oid
terms_function(void)
{
	Oid types[] = {ANYELEMENTOID, TEXTOID, REGNAMESPACEOID, TEXTOID};

	return GetSysCacheOid3(PROCNAMEARGSNSP, Anum_pg_proc_oid, CStringGetDatum(TERMS_FUNCTION),
						   PointerGetDatum(buildoidvector(types, lengthof(types))),
						   ObjectIdGetDatum(get_namespace_oid("wide", false)));
}

const char *
cql_terms_key(const CqlTable *table, const CqlIndex *index)
{
	const CqlColumn *column = index->column;

	if (!has_one_spelling(column->type, column->sql_type) || !OidIsValid(terms_function()))
		return NULL;
	return psprintf("pg_catalog.unnest(wide." TERMS_FUNCTION "(%s, %s, '%u', %s))",
					column->sql_name, quote_literal_cstr(cql_format_type(column->type)),
					table->schema, quote_literal_cstr(cql_index_recipe(index)));
}

const FuncExpr *
cql_terms_call(const Node *key)
{
	if (!IsA(key, FuncExpr) || ((const FuncExpr *) key)->funcid != F_UNNEST_ANYARRAY)
		return NULL;

	const FuncExpr *call = linitial(((const FuncExpr *) key)->args);

	return IsA(call, FuncExpr) && call->funcid == terms_function() ? call : NULL;
}

static bool
is_text(const Const *constant, const char *wanted)
{
	return IsA(constant, Const) && !constant->constisnull &&
		   strcmp(TextDatumGetCString(constant->constvalue), wanted) == 0;
}

bool
cql_terms_are_of(const Node *key, const CqlTable *table, const CqlIndex *index)
{
	const List *arguments = cql_terms_call(key)->args;
	const Var *column = linitial(arguments);
	const Const *schema = lthird(arguments);

	return IsA(column, Var) && column->varattno == index->column->attnum &&
		   is_text(lsecond(arguments), cql_format_type(index->column->type)) &&
		   IsA(schema, Const) && DatumGetObjectId(schema->constvalue) == table->schema &&
		   is_text(lfourth(arguments), cql_index_recipe(index));
}
