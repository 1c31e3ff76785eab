/*
 * workload.c
 *	  Judging many queries, each with the rights of the role that ran it.
 *
 * Whoever can run a query can put its functions before the caller, who may be a
 * superuser.  So all that plans or runs it is done as its role, and rolled back.
 * What follows, sharing and writing out, evaluates nothing.
 */
#include "postgres.h"

#include "access/transam.h"
#include "catalog/dependency.h"
#include "catalog/pg_class.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "src/advise/judge/attempt.h"
#include "src/advise/judge/script.h"
#include "src/advise/judge/sharing.h"
#include "src/advise/judge/workload.h"
#include "src/catalog/owner.h"
#include "src/compat.h"
#include "src/query/query.h"

/* The search_path that a role's sessions start with here, if it has one of its own. */
static const char search_path_sql[] =
	"SELECT substr(setting, length('search_path=') + 1) FROM pg_db_role_setting, unnest(setconfig) setting "
	"WHERE setrole = %u AND setdatabase IN (0, %u) AND starts_with(setting, 'search_path=') "
	"ORDER BY setdatabase DESC LIMIT 1";

typedef struct Hearing
{
	WideFinding finding;
	bool is_callers;
	bool analyzed;
	bool is_read; /* of users' tables, for all that is known */
} Hearing;

static void
take_path(void *path, TupleTableSlot *slot)
{
	appendStringInfoString(path, TextDatumGetCString(slot->tts_values[0]));
}

static void
use_path_of(Oid role)
{
	StringInfo path = makeStringInfo();
	WideSavedRole saved = wide_become_owner(role);
	bool found = wide_run_plan(wide_prepare(psprintf(search_path_sql, role, MyDatabaseId), 0, NULL),
							   NULL, GetActiveSnapshot(), take_path, path) > 0;

	wide_leave_owner(saved);
	if (found)
		set_config_option("search_path", path->data, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_LOCAL,
						  true, 0, false);
}

static bool
reads_users_table(Node *node, void *unused)
{
	if (node == NULL)
		return false;
	if (IsA(node, Query))
		return query_tree_walker((Query *) node, reads_users_table, NULL, QTW_EXAMINE_RTES_BEFORE);
	if (!IsA(node, RangeTblEntry))
		return expression_tree_walker(node, reads_users_table, NULL);

	const RangeTblEntry *entry = (RangeTblEntry *) node;

	return entry->rtekind == RTE_RELATION && entry->relid >= FirstNormalObjectId &&
		   !OidIsValid(getExtensionOfObject(RelationRelationId, entry->relid));
}

static void
hear(void *arg)
{
	Hearing *hearing = arg;
	const WideStatement *statement = hearing->finding.statement;

	if (statement->sql == NULL)
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("query cannot be null"));
	if (!hearing->is_callers)
		use_path_of(statement->role);

	Query *query = wide_analyze_select(statement->sql);

	hearing->analyzed = true;
	hearing->is_read = !statement->recorded || reads_users_table((Node *) query, NULL);
	if (hearing->is_read)
		hearing->finding.advice = wide_advice_on(query);
}

static char *
refusal_of(const Hearing *hearing, const ErrorData *error)
{
	const WideStatement *statement = hearing->finding.statement;
	const char *hint = error->hint;

	/* It ran once, so unless what it names has gone, only its constants are missing. */
	if (statement->recorded && !hearing->analyzed && strchr(statement->sql, '$') != NULL &&
		error->sqlerrcode != ERRCODE_UNDEFINED_TABLE &&
		error->sqlerrcode != ERRCODE_UNDEFINED_COLUMN &&
		error->sqlerrcode != ERRCODE_INSUFFICIENT_PRIVILEGE)
		hint = "It was recorded without its constants. Put them back, and pass it in the array.";
	return psprintf("refused: %s.%s%s%s%s", error->message, error->detail ? " " : "",
					error->detail ? error->detail : "", hint ? " " : "", hint ? hint : "");
}

/* NULL if it is no part of the workload. */
static WideFinding *
find(const WideStatement *statement)
{
	Hearing *hearing = palloc(sizeof(Hearing));

	*hearing = (Hearing){{.statement = statement}, statement->role == GetUserId(), false, true};

	const ErrorData *error = wide_attempt_as(statement->role, hear, hearing);

	/* That is how a SELECT that writes or locks is refused. */
	if (error != NULL && statement->recorded && !hearing->analyzed &&
		error->sqlerrcode == ERRCODE_INVALID_PARAMETER_VALUE)
		return NULL;
	if (error != NULL)
		hearing->finding.refusal = refusal_of(hearing, error);
	return hearing->is_read ? &hearing->finding : NULL;
}

List *
wide_judge_workload(List *statements, int top)
{
	List *findings = NIL;
	List *advices = NIL;
	List *taken = NIL;

	foreach_ptr(WideStatement, statement, statements)
	{
		CHECK_FOR_INTERRUPTS();

		WideFinding *finding = list_length(findings) < top ? find(statement) : NULL;

		if (finding != NULL)
			findings = lappend(findings, finding);
		if (finding != NULL && finding->advice != NULL)
			advices = lappend(advices, finding->advice);
	}
	wide_share_tables(advices);
	foreach_ptr(WideAdvice, advice, advices)
		if (advice->host == advice)
			wide_write_out(advice, wide_default_name(advice->design, &taken), &taken);
	return findings;
}
