/*
 * identity.c
 *	  Acting as a client's role, and leaving nothing of one client for the next.
 *
 * A worker connects as a superuser so that it can become any role.  Whatever a
 * request runs is under SECURITY_LOCAL_USERID_CHANGE, which closes the way back.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/xact.h"
#include "catalog/namespace.h"
#include "catalog/pg_authid.h"
#include "catalog/pg_database.h"
#include "commands/prepare.h"
#include "commands/sequence.h"
#include "commands/trigger.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "storage/lock.h"
#include "storage/procarray.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/portal.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

#include "src/compat.h"
#include "src/row/writer.h"
#include "src/wire/execute/identity.h"
#include "src/wire/protocol/libpq.h"

/* Whose requests may have left something in the session, or 0. */
static uint64 last_connection = 0;

/* What DISCARD ALL would, but for settings and plans.  The next transaction may be another's. */
static void
discard_session(void)
{
	Oid temporary;
	Oid temporary_toast;

	PortalHashTableDeleteAll();
	DropAllPreparedStatements();
	LockReleaseSession(USER_LOCKMETHOD);
	ResetSequenceCaches();
	GetTempNamespaceState(&temporary, &temporary_toast);
	if (OidIsValid(temporary))
	{
		PushActiveSnapshot(GetTransactionSnapshot());
		ResetTempTableNamespace();
		PopActiveSnapshot();
		CommandCounterIncrement();
	}
}

static void
become(Oid role)
{
	if (GetSessionUserId() == role)
		return;

	const char *name = GetUserNameFromId(role, true);

	if (name != NULL)
		SetConfigOption("session_authorization", name, PGC_SUSET, PGC_S_OVERRIDE);
	if (GetSessionUserId() != role)
		ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("the role of this connection has been dropped"));
}

void
wire_run_as_client(const WireJob *job, void (*work)(WireRequest *), WireRequest *request)
{
	if (!OidIsValid(job->role))
	{
		work(request);
		return;
	}
	become(job->role);
	SetUserIdAndSecContext(job->role, SECURITY_LOCAL_USERID_CHANGE);
	if (job->connection != last_connection)
		discard_session();
	last_connection = job->connection;

	int level = NewGUCNestLevel();

	work(request);

	/* Starting afresh forgets SET CONSTRAINTS, and ending as if in failure undoes SET. */
	AfterTriggerFireDeferred();
	AfterTriggerEndXact(true);
	AfterTriggerBeginXact();
	AtEOXact_GUC(false, level);
	wide_transaction_ttl_at_end_of(1, false);
	SetUserIdAndSecContext(job->role, 0);
}

/* A commit would run the queries of held cursors, so those go first. */
void
wire_commit_as_client(void)
{
	SetUserIdAndSecContext(GetUserId(), SECURITY_LOCAL_USERID_CHANGE);
	discard_session();
	last_connection = 0;
	CommitTransactionCommand();
	SetUserIdAndSecContext(GetUserId(), 0);
}

/* An advisory lock would outlast the abort, and could block others while the worker is idle. */
void
wire_abort_as_client(void)
{
	AbortOutOfAnyTransaction();
	LockReleaseSession(USER_LOCKMETHOD);
}

/* The time that it takes does not tell whether the role exists. */
static bool
is_password_of(const char *name, const char *password, const char **reason)
{
	const char *secret = strlen(name) < NAMEDATALEN ? get_role_password(name, reason) : NULL;

	if (secret == NULL)
		pg_be_scram_build_secret(password);
	return secret != NULL && plain_crypt_verify(name, secret, password, reason) == STATUS_OK;
}

static bool
may_log_in(Oid role)
{
	HeapTuple tuple = SearchSysCache1(AUTHOID, ObjectIdGetDatum(role));
	bool may = HeapTupleIsValid(tuple) && ((Form_pg_authid) GETSTRUCT(tuple))->rolcanlogin;

	if (HeapTupleIsValid(tuple))
		ReleaseSysCache(tuple);
	return may;
}

Oid
wire_log_in(WireBytes user, WireBytes password)
{
	const char *reason = NULL;

	if (user.length == 0 || password.length == 0 || !pg_verifymbstr(user.data, user.length, true))
		ereport(ERROR, errcode(ERRCODE_INVALID_PASSWORD),
				errmsg("a user name and a password are required"));
	if (password.length > WIRE_MAX_PASSWORD ||
		!is_password_of(user.data, pnstrdup(password.data, password.length), &reason))
		ereport(ERROR, errcode(ERRCODE_INVALID_PASSWORD),
				errmsg("password authentication failed for user \"%s\"", user.data),
				reason ? errdetail_log("%s", reason) : 0);

	Oid role = get_role_oid(user.data, false);

	if (!may_log_in(role))
		ereport(ERROR, errcode(ERRCODE_INVALID_AUTHORIZATION_SPECIFICATION),
				errmsg("role \"%s\" is not permitted to log in", user.data));
	if (!DatumGetBool(DirectFunctionCall3(has_database_privilege_id_id, ObjectIdGetDatum(role),
										  ObjectIdGetDatum(MyDatabaseId),
										  CStringGetTextDatum("CONNECT"))))
		ereport(ERROR, errcode(ERRCODE_INVALID_AUTHORIZATION_SPECIFICATION),
				errmsg("role \"%s\" does not have CONNECT privilege on the database", user.data));
	return role;
}

static HeapTuple
catalog_row(int cache, Oid oid)
{
	HeapTuple row = SearchSysCacheCopy1(cache, ObjectIdGetDatum(oid));

	if (!HeapTupleIsValid(row))
		elog(ERROR, "cache lookup failed for object %u", oid);
	return row;
}

/* Only the listener knows how many clients it has, so it is told what SQL's sessions leave. */
void
wire_admit(WireReply *reply, Oid role)
{
	Form_pg_authid user = (Form_pg_authid) GETSTRUCT(catalog_row(AUTHOID, role));
	Form_pg_database database =
		(Form_pg_database) GETSTRUCT(catalog_row(DATABASEOID, MyDatabaseId));

	if (!database->datallowconn)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("database \"%s\" is not currently accepting connections",
					   NameStr(database->datname)));
	reply->outcome = WIRE_LOGGED_IN;
	reply->role = role;
	reply->room_in_role = user->rolsuper || user->rolconnlimit < 0
							  ? WIRE_MAX_CONNECTIONS
							  : user->rolconnlimit - CountUserBackends(role);
	reply->room_in_database = user->rolsuper || database->datconnlimit < 0
								  ? WIRE_MAX_CONNECTIONS
								  : database->datconnlimit - CountDBConnections(MyDatabaseId);
}
