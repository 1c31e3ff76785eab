/*
 * fingerprint.c
 *	  The types of a table's columns, which its stored values depend on.
 *
 * A fingerprint is the text of a list with an entry for each attnum: NIL for a
 * dropped column, a list again for a composite type or an array of one, and
 * else the OID of its stored type, which pg_upgrade keeps.  Lists need agree only
 * as far as both go, since a column may be added, and the addition rolled back.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "nodes/value.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "src/catalog/table.h"

static List *describe_row(TupleDesc descriptor);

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
describe_type(Oid type)
{
	check_stack_depth();
	type = wide_stored_type(type);
	if (OidIsValid(get_element_type(type)) && get_typlen(type) == -1)
		return (Node *) list_make2(makeInteger(0), describe_type(get_element_type(type)));
	if (type_is_rowtype(type))
		return (Node *) lcons(makeInteger(1), describe_row(lookup_rowtype_tupdesc_copy(type, -1)));
	return (Node *) makeInteger((int) type);
}

static List *
describe_row(TupleDesc descriptor)
{
	List *columns = NIL;

	for (int i = 0; i < descriptor->natts; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(descriptor, i);

		columns =
			lappend(columns, attribute->attisdropped ? NULL : describe_type(attribute->atttypid));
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
	const char *text = nodeToString(describe_row(RelationGetDescr(rel)));

	return (LsmSlice){(const uint8 *) text, strlen(text)};
}

void
wide_table_check_fingerprint(Relation rel, LsmSlice label)
{
	if (!agree(stringToNode(pnstrdup((const char *) label.data, label.len)),
			   (Node *) describe_row(RelationGetDescr(rel))))
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg("column types of wide table \"%s\" differ from those of its stored rows",
					   RelationGetRelationName(rel)),
				errhint("Undo the change of type, or truncate the table."));
}
