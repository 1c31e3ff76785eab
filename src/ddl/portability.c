/*
 * portability.c
 *	  Columns whose values would change their meaning in pg_upgrade.
 *
 * pg_upgrade refuses these types in a table, but does not look at foreign tables.
 * They hold OIDs that it does not keep, or, for aclitem, grew in PostgreSQL 16.
 */
#include "postgres.h"

#include "access/relation.h"
#include "access/transam.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/typcache.h"

#include "src/ddl/portability.h"

static Oid unportable_part(Oid type);

static Oid
unportable_attribute(Oid row_type)
{
	TupleDesc descriptor = lookup_rowtype_tupdesc_copy(row_type, -1);
	Oid found = InvalidOid;

	for (int i = 0; i < descriptor->natts && !OidIsValid(found); i++)
		if (!TupleDescAttr(descriptor, i)->attisdropped)
			found = unportable_part(TupleDescAttr(descriptor, i)->atttypid);
	return found;
}

/* The type itself or one inside it, or InvalidOid. */
static Oid
unportable_part(Oid type)
{
	check_stack_depth();
	type = getBaseType(type);
	switch (type)
	{
		case ACLITEMOID:
		case REGCOLLATIONOID:
		case REGCONFIGOID:
		case REGDICTIONARYOID:
		case REGNAMESPACEOID:
		case REGOPEROID:
		case REGOPERATOROID:
		case REGPROCOID:
		case REGPROCEDUREOID:
			return type;
		default:
			break;
	}
	if (OidIsValid(get_element_type(type)))
		return unportable_part(get_element_type(type));
	if (type_is_multirange(type))
		return unportable_part(get_multirange_range(type));
	if (type_is_range(type))
		return unportable_part(get_range_subtype(type));
	if (type_is_rowtype(type))
		return type < FirstNormalObjectId ? type : unportable_attribute(type);
	return InvalidOid;
}

bool
wide_type_is_portable(Oid type)
{
	return !OidIsValid(unportable_part(type));
}

void
wide_check_portable(Oid relid, const char *column, int elevel)
{
	Relation rel = relation_open(relid, AccessShareLock);
	TupleDesc descriptor = RelationGetDescr(rel);

	for (int i = 0; i < descriptor->natts; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(descriptor, i);

		if (attribute->attisdropped ||
			(column != NULL && strcmp(NameStr(attribute->attname), column) != 0))
			continue;

		Oid type = unportable_part(attribute->atttypid);

		if (OidIsValid(type))
			ereport(elevel,
					errcode(elevel == ERROR ? ERRCODE_FEATURE_NOT_SUPPORTED : ERRCODE_WARNING),
					errmsg("pg_upgrade cannot carry column \"%s\" of wide table \"%s\"",
						   NameStr(attribute->attname), RelationGetRelationName(rel)),
					errdetail("Stored values of type %s may mean something else on another server.",
							  format_type_be(type)),
					errhint("Store them as text, or upgrade by dump and restore."));
	}
	relation_close(rel, NoLock);
}
