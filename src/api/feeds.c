/*
 * feeds.c
 *	  wide.create_feed(), wide.changes() and wide.drop_feed().
 */
#include "postgres.h"

#include "access/table.h"
#include "catalog/dependency.h"
#include "catalog/pg_authid.h"
#include "catalog/pg_namespace.h"
#include "catalog/pg_type.h"
#include "commands/defrem.h"
#include "commands/tablecmds.h"
#include "executor/spi.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "parser/scansup.h"
#include "storage/lmgr.h"
#include "tcop/utility.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"
#include "utils/timestamp.h"

#include "src/api/call.h"
#include "src/catalog/lookup.h"
#include "src/catalog/owner.h"
#include "src/compat.h"
#include "src/ddl/feeds.h"
#include "src/feed/expire.h"
#include "src/feed/read.h"
#include "src/feed/worker.h"
#include "src/types/clock.h"

static void
check_name(const char *name)
{
	if (*name == '\0' || strlen(name) >= NAMEDATALEN)
		ereport(ERROR, errcode(ERRCODE_INVALID_NAME),
				errmsg("name of a feed must have from 1 to %d bytes", NAMEDATALEN - 1));
}

static void
check_retain(Datum retain)
{
	Interval zero = {0};

	if (DatumGetBool(DirectFunctionCall2(interval_le, retain, IntervalPGetDatum(&zero))))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("argument \"retain\" must be positive"));
}

/* Owning the table is enough, so the statements need neither CREATE on its schema nor the server.
 */
static void
define_feed(Relation rel, const char *name, Datum retain, Datum old_rows)
{
	char *hidden = ChooseRelationName(name, NULL, "feed", RelationGetNamespace(rel), false);
	Oid types[] = {TEXTOID, REGCLASSOID, TEXTOID, INTERVALOID, BOOLOID};
	Datum values[] = {CStringGetTextDatum(name), ObjectIdGetDatum(RelationGetRelid(rel)),
					  CStringGetTextDatum(hidden), retain, old_rows};
	WideSavedRole caller = wide_become_owner(BOOTSTRAP_SUPERUSERID);

	SPI_connect();
	if (SPI_execute_with_args("SELECT wide._define_feed($1, $2, $3, $4, $5)", lengthof(types),
							  types, values, NULL, false, 0) != SPI_OK_SELECT)
		elog(ERROR, "could not define feed \"%s\"", name);
	SPI_finish();
	wide_leave_owner(caller);
}

PG_FUNCTION_INFO_V1(wide_create_feed);

Datum
wide_create_feed(PG_FUNCTION_ARGS)
{
	const char *name = TextDatumGetCString(wide_required_arg(fcinfo, 0, "name"));
	Oid relid = DatumGetObjectId(wide_required_arg(fcinfo, 1, "tbl"));
	Datum retain = wide_required_arg(fcinfo, 2, "retain");
	Datum old_rows = wide_required_arg(fcinfo, 3, "old_rows");

	PreventCommandIfReadOnly("wide.create_feed()");
	wide_check_clock_for_write();
	check_name(name);
	check_retain(retain);

	Relation rel = wide_open_for_new_feed(relid, name);

	/* The feed is not to hear of rows that expired before it was made. */
	CheckTableNotInUse(rel, "wide.create_feed()");
	wide_settle_all(rel);
	define_feed(rel, name, retain, old_rows);
	table_close(rel, NoLock);
	PG_RETURN_VOID();
}

static void
report_no_feed(const char *name)
{
	ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT), errmsg("feed \"%s\" does not exist", name));
}

/* The hidden table of the feed of exactly that name, or else of it in lower case. */
static Oid
require_feed(const char *name)
{
	Oid relid = wide_feed_named(name);

	if (!OidIsValid(relid))
		relid = wide_feed_named(downcase_identifier(name, (int) strlen(name), false, false));
	if (!OidIsValid(relid))
		report_no_feed(name);
	return relid;
}

PG_FUNCTION_INFO_V1(wide_changes);

Datum
wide_changes(PG_FUNCTION_ARGS)
{
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;
	const char *name = TextDatumGetCString(wide_required_arg(fcinfo, 0, "feed"));
	const char *after = PG_ARGISNULL(1) ? NULL : text_to_cstring(PG_GETARG_TEXT_PP(1));
	int max_rows = DatumGetInt32(wide_required_arg(fcinfo, 2, "max_rows"));

	if (max_rows < 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("argument \"max_rows\" must not be negative"));

	Oid relid = require_feed(name);
	Oid schema = get_rel_namespace(relid);

	if (object_aclcheck(NamespaceRelationId, schema, GetUserId(), ACL_USAGE) != ACLCHECK_OK)
		aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_SCHEMA, get_namespace_name(schema));
	wide_check_feed_privileges(relid, GetUserId());

	WideFeed *feed = wide_feed_open(relid, AccessShareLock);

	if (feed == NULL)
		report_no_feed(name);
	wide_revive_feed_worker();
	InitMaterializedSRF(fcinfo, 0);
	wide_read_changes(feed, after, max_rows, GetActiveSnapshot(), result->setResult,
					  result->setDesc);
	wide_feed_close(feed);
	return (Datum) 0;
}

PG_FUNCTION_INFO_V1(wide_drop_feed);

Datum
wide_drop_feed(PG_FUNCTION_ARGS)
{
	const char *name = TextDatumGetCString(wide_required_arg(fcinfo, 0, "name"));
	Oid relid = require_feed(name);
	Oid base = wide_feed_options(relid).base;

	PreventCommandIfReadOnly("wide.drop_feed()");
	wide_require_owner(base, OBJECT_FOREIGN_TABLE);
	LockRelationOid(base, AccessShareLock);
	LockRelationOid(relid, AccessExclusiveLock);
	if (!wide_is_feed(relid))
		report_no_feed(name);
	performDeletion(&(ObjectAddress){RelationRelationId, relid, 0}, DROP_RESTRICT, 0);
	CommandCounterIncrement();
	PG_RETURN_VOID();
}
