/*
 * call.c
 *	  What the functions that work on the rows of one table have in common.
 */
#include "postgres.h"

#include "access/relation.h"
#include "miscadmin.h"
#include "parser/parse_relation.h"
#include "parser/scansup.h"
#include "utils/acl.h"
#include "utils/timestamp.h"

#include "src/api/call.h"
#include "src/types/clock.h"

Datum
wide_required_arg(FunctionCallInfo fcinfo, int argno, const char *name)
{
	if (PG_ARGISNULL(argno))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("argument \"%s\" must not be null", name));
	return PG_GETARG_DATUM(argno);
}

Relation
wide_open_table(Oid relid, LOCKMODE mode)
{
	Relation rel = try_relation_open(relid, mode);

	if (rel == NULL)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
				errmsg("relation with OID %u does not exist", relid));
	wide_table(rel);
	return rel;
}

AttrNumber
wide_find_column(Relation rel, const char *name)
{
	int attnum = attnameAttNum(rel, name, false);

	if (attnum == InvalidAttrNumber)
		attnum =
			attnameAttNum(rel, downcase_identifier(name, (int) strlen(name), false, false), false);
	return (AttrNumber) attnum;
}

AttrNumber
wide_require_column(Relation rel, const char *name)
{
	AttrNumber attnum = wide_find_column(rel, name);

	if (attnum == InvalidAttrNumber)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
				errmsg("column \"%s\" of relation \"%s\" does not exist", name,
					   RelationGetRelationName(rel)));
	return attnum;
}

void
wide_require_privilege(Relation rel, AttrNumber attnum, AclMode mode)
{
	Oid relid = RelationGetRelid(rel);
	AclResult result = pg_class_aclcheck(relid, GetUserId(), mode);

	if (result != ACLCHECK_OK)
		result = attnum == InvalidAttrNumber
					 ? pg_attribute_aclcheck_all(relid, GetUserId(), mode, ACLMASK_ALL)
					 : pg_attribute_aclcheck(relid, attnum, GetUserId(), mode);
	if (result != ACLCHECK_OK)
		aclcheck_error(result, OBJECT_FOREIGN_TABLE, RelationGetRelationName(rel));
}

WideWriteOptions
wide_write_options_arg(FunctionCallInfo fcinfo, int argno)
{
	WideWriteOptions options = {
		.has_ttl = !PG_ARGISNULL(argno),
		.has_time = !PG_ARGISNULL(argno + 1),
	};

	if (options.has_ttl)
		options.ttl = wide_ttl_from_interval(PG_GETARG_INTERVAL_P(argno));
	if (options.has_time)
		options.time = PG_GETARG_TIMESTAMPTZ(argno + 1);
	if (TIMESTAMP_NOT_FINITE(options.time))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("argument \"writetime\" must be finite"));
	return options;
}

void
wide_rethrow_prefixed(MemoryContext context, const char *format, ...)
{
	MemoryContextSwitchTo(context);

	ErrorData *error = CopyErrorData();
	char prefix[2 * NAMEDATALEN];
	va_list args;

	FlushErrorState();
	va_start(args, format);
	vsnprintf(prefix, sizeof(prefix), format, args);
	va_end(args);
	error->message = psprintf("%s: %s", prefix, error->message);
	ReThrowError(error);
}
