/*
 * staleness.c
 *	  Finding the manual copies that have fallen behind their sources.
 *
 * Statistics lag and can be reset, so each is compared with its source.
 */
#include "postgres.h"

#include "access/table.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"

#include "src/advise/compare/staleness.h"
#include "src/advise/judge/attempt.h"
#include "src/view/keyed/definition.h"
#include "src/view/keyed/diff.h"

typedef struct Check
{
	Oid relid;
	uint64 differences;
} Check;

static void
count_difference(void *arg, const char *fault)
{
	((Check *) arg)->differences++;
}

/* It tells what wide.verify would, so it asks for the same privilege. */
static void
compare_with_source(void *arg)
{
	Check *check = arg;
	Relation rel = table_open(check->relid, AccessShareLock);
	AclResult access = pg_class_aclcheck(check->relid, GetUserId(), ACL_SELECT);

	if (access != ACLCHECK_OK)
		aclcheck_error(access, OBJECT_FOREIGN_TABLE, RelationGetRelationName(rel));
	wide_view_verify(rel, count_difference, check);
	table_close(rel, NoLock);
}

static void
warn_if_stale(Oid relid)
{
	Check check = {relid, 0};
	const ErrorData *error = wide_attempt(compare_with_source, &check);

	if (error != NULL)
		ereport(WARNING, errmsg("manual copy \"%s\" may be stale", get_rel_name(relid)),
				errdetail("It could not be compared with its source: %s.", error->message));
	else if (check.differences > 0)
		ereport(WARNING, errmsg("manual copy \"%s\" is stale", get_rel_name(relid)),
				errdetail_plural("It differs from its source in %llu row.",
								 "It differs from its source in %llu rows.", check.differences,
								 (unsigned long long) check.differences),
				errhint("Call wide.refresh_view, and compare again."));
}

void
wide_warn_of_stale_copies(List *relids)
{
	List *seen = NIL;
	ListCell *cell;

	foreach(cell, relids)
		for (Oid relid = lfirst_oid(cell); OidIsValid(relid) && !list_member_oid(seen, relid);
			 relid = wide_view_base(relid))
		{
			seen = lappend_oid(seen, relid);
			if (wide_view_options(relid).manual)
				warn_if_stale(relid);
		}
}
