/*
 * fingerprint.c
 *	  The types of a table's columns, which its stored values depend on.
 *
 * A fingerprint is the text of a list with an entry for each attnum: NIL for a
 * dropped column, a list again for a composite type or an array of one, and
 * else the OID of its stored type, which pg_upgrade keeps.  Lists need agree only
 * as far as both go, since a column may be added, and the addition rolled back.
 *
 * A label outlasts a rollback, and another type may then take the attnum.  Adding a
 * column to the table labels it anew, but adding one to a composite type does not.
 * So a label has NIL for an attribute that may yet be rolled back without its type.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/xact.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "nodes/value.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
#include "utils/typcache.h"

#include "src/catalog/fingerprint.h"
#include "src/catalog/table.h"

typedef enum Purpose
{
	TO_COMPARE,
	TO_STORE
} Purpose;

static List *describe_row(TupleDesc descriptor, Purpose purpose, bool nested);

Oid
wide_stored_type(Oid type)
{
	type = getBaseType(type);
	switch (type)
	{
		case VARCHAROID:
		case XMLOID:
			return TEXTOID;
		case CIDROID:
			return INETOID;
		case BITOID:
			return VARBITOID;
		default:
			return type;
	}
}

static Node *
describe_type(Oid type, Purpose purpose)
{
	check_stack_depth();
	type = wide_stored_type(type);
	if (OidIsValid(get_element_type(type)) && get_typlen(type) == -1)
		return (Node *) list_make2(makeInteger(0), describe_type(get_element_type(type), purpose));
	if (type_is_rowtype(type))
		return (Node *) lcons(makeInteger(1),
							  describe_row(lookup_rowtype_tupdesc_copy(type, -1), purpose, true));
	return (Node *) makeInteger((int) type);
}

/* Whether this transaction wrote the attribute, other than by creating its type. */
static bool
may_be_undone(Form_pg_attribute attribute)
{
	HeapTuple own = SearchSysCacheAttNum(attribute->attrelid, attribute->attnum);
	HeapTuple type =
		SearchSysCache1(TYPEOID, ObjectIdGetDatum(get_rel_type_id(attribute->attrelid)));

	if (!HeapTupleIsValid(own) || !HeapTupleIsValid(type))
		elog(ERROR, "cache lookup failed for attribute %d of relation %u", attribute->attnum,
			 attribute->attrelid);

	TransactionId writer = HeapTupleHeaderGetXmin(own->t_data);
	bool made_with_type = writer == HeapTupleHeaderGetXmin(type->t_data) &&
						  !(type->t_data->t_infomask & HEAP_UPDATED);

	ReleaseSysCache(own);
	ReleaseSysCache(type);
	return TransactionIdIsCurrentTransactionId(writer) && !made_with_type;
}

static List *
describe_row(TupleDesc descriptor, Purpose purpose, bool nested)
{
	List *columns = NIL;

	for (int i = 0; i < descriptor->natts; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(descriptor, i);
		bool unknown =
			attribute->attisdropped || (nested && purpose == TO_STORE && may_be_undone(attribute));

		columns = lappend(columns, unknown ? NULL : describe_type(attribute->atttypid, purpose));
	}
	return columns;
}

static bool
agree(const Node *a, const Node *b)
{
	ListCell *left;
	ListCell *right;

	if (a == NULL || b == NULL)
		return true;
	if (!IsA(a, List) || !IsA(b, List))
		return equal(a, b);
	forboth(left, (const List *) a, right, (const List *) b)
		if (!agree(lfirst(left), lfirst(right)))
			return false;
	return true;
}

LsmSlice
wide_table_fingerprint(Relation rel)
{
	const char *text = nodeToString(describe_row(RelationGetDescr(rel), TO_STORE, false));

	return (LsmSlice){(const uint8 *) text, strlen(text)};
}

bool
wide_fingerprint_fits(TupleDesc descriptor, LsmSlice label)
{
	return agree(stringToNode(pnstrdup((const char *) label.data, label.len)),
				 (Node *) describe_row(descriptor, TO_COMPARE, false));
}

void
wide_table_check_fingerprint(Relation rel, LsmSlice label)
{
	if (!wide_fingerprint_fits(RelationGetDescr(rel), label))
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg("column types of wide table \"%s\" differ from those of its stored rows",
					   RelationGetRelationName(rel)),
				errhint("Undo the change of type, or truncate the table."));
}
