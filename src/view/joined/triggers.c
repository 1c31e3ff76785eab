/*
 * triggers.c
 *	  The triggers by which a copy follows its tables and their partitions.
 *
 * Each has the condition WHEN ('source'::regclass IS NOT NULL).  That makes it depend
 * on the view and follow it through renames and dumps, as no argument would.
 *
 * A partition inherits the row trigger.  But a statement fires only those of the
 * relation that it names, so every partition gets statement triggers of its own.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/dependency.h"
#include "catalog/indexing.h"
#include "catalog/namespace.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_trigger.h"
#include "catalog/pg_type.h"
#include "commands/comment.h"
#include "commands/trigger.h"
#include "executor/executor.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/syscache.h"

#include "src/compat.h"
#include "src/host/polite_lock.h"
#include "src/view/joined/cache.h"
#include "src/view/joined/triggers.h"

#define MAX_STEM 40
#define WRITES (TRIGGER_TYPE_INSERT | TRIGGER_TYPE_UPDATE | TRIGGER_TYPE_DELETE)

typedef struct TriggerKind
{
	const char *suffix;
	int16 timing;
	int16 events;
	bool row;

	/*
	 * Nothing reads it.  Having one makes PostgreSQL fire BEFORE and AFTER in pairs,
	 * even where several foreign keys cascade to the table in one statement.
	 */
	bool transition_table;
} TriggerKind;

static const TriggerKind kinds[] = {
	{"open", TRIGGER_TYPE_BEFORE, .events = WRITES},
	{"row", TRIGGER_TYPE_AFTER, WRITES, .row = true},
	{"insert", TRIGGER_TYPE_AFTER, .events = TRIGGER_TYPE_INSERT | TRIGGER_TYPE_TRUNCATE},
	{"update", TRIGGER_TYPE_AFTER, TRIGGER_TYPE_UPDATE, .transition_table = true},
	{"delete", TRIGGER_TYPE_AFTER, TRIGGER_TYPE_DELETE, .transition_table = true},
};

/* ---- Reading them ---- */

Oid
wide_trigger_source(const char *condition)
{
	Node *test = condition != NULL ? stringToNode(condition) : NULL;
	const Const *name =
		test != NULL && IsA(test, NullTest) ? (Const *) ((NullTest *) test)->arg : NULL;

	return name != NULL && IsA(name, Const) && name->consttype == REGCLASSOID
			   ? DatumGetObjectId(name->constvalue)
			   : InvalidOid;
}

static Oid
trigger_function(void)
{
	return GetSysCacheOid3(PROCNAMEARGSNSP, Anum_pg_proc_oid, CStringGetDatum("_follow_source"),
						   PointerGetDatum(buildoidvector(NULL, 0)),
						   ObjectIdGetDatum(get_namespace_oid("wide", true)));
}

WideFollower
wide_trigger_follower(HeapTuple tuple, TupleDesc desc)
{
	const FormData_pg_trigger *form = (Form_pg_trigger) GETSTRUCT(tuple);
	bool isnull;
	Datum condition = heap_getattr(tuple, Anum_pg_trigger_tgqual, desc, &isnull);

	if (isnull || form->tgnargs != 1 || form->tgfoid != trigger_function())
		return (WideFollower){0};

	bytea *argument = DatumGetByteaPP(heap_getattr(tuple, Anum_pg_trigger_tgargs, desc, &isnull));

	return (WideFollower){wide_trigger_source(TextDatumGetCString(condition)),
						  pg_strtoint32(VARDATA_ANY(argument))};
}

List *
wide_followers(Oid relid)
{
	Relation catalog = table_open(TriggerRelationId, AccessShareLock);
	List *sources = NIL;
	List *followers = NIL;
	ScanKeyData key;
	HeapTuple tuple;

	ScanKeyInit(&key, Anum_pg_trigger_tgrelid, BTEqualStrategyNumber, F_OIDEQ,
				ObjectIdGetDatum(relid));

	SysScanDesc scan = systable_beginscan(catalog, TriggerRelidNameIndexId, true, NULL, 1, &key);

	while ((tuple = systable_getnext(scan)) != NULL)
	{
		WideFollower follower = wide_trigger_follower(tuple, RelationGetDescr(catalog));

		if (!OidIsValid(follower.source) || list_member_oid(sources, follower.source))
			continue;
		sources = lappend_oid(sources, follower.source);
		followers =
			lappend(followers, memcpy(palloc(sizeof(follower)), &follower, sizeof(follower)));
	}
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return followers;
}

/* They are good while the table is open and unchanged. */
static List *
triggers_naming(Relation table, Oid source)
{
	List *triggers = NIL;

	for (int i = 0; table->trigdesc != NULL && i < table->trigdesc->numtriggers; i++)
	{
		Trigger *trigger = &table->trigdesc->triggers[i];

		if (trigger->tgnargs == 1 && wide_trigger_source(trigger->tgqual) == source)
			triggers = lappend(triggers, trigger);
	}
	return triggers;
}

int
wide_followed_root(Oid source, Oid relid)
{
	int root = -1;

	foreach_oid(member, find_all_inheritors(relid, AccessShareLock, NULL))
	{
		Relation table = table_open(member, AccessShareLock);
		size_t working = 0;

		foreach_ptr(const Trigger, trigger, triggers_naming(table, source))
		{
			working += trigger->tgenabled != TRIGGER_DISABLED;
			root = pg_strtoint32(trigger->tgargs[0]);
		}
		table_close(table, NoLock);
		if (working < lengthof(kinds))
			return -1;
	}
	return root;
}

/* ---- Firing them ---- */

static ExecutorStart_hook_type next_start_hook;

static ExprState *
always_true(void)
{
	static ExprState *state;

	if (state == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);

		state = ExecInitQual(list_make1(makeBoolConst(true, false)), NULL);
		MemoryContextSwitchTo(caller);
	}
	return state;
}

/* Each statement would parse and plan every condition anew, for a tenth of a small write's cost. */
static void
start_with_conditions_ready(QueryDesc *query, int flags)
{
	Oid ours = InvalidOid;

	(next_start_hook != NULL ? next_start_hook : standard_ExecutorStart)(query, flags);
	foreach_ptr(ResultRelInfo, target, query->estate->es_opened_result_relations)
		for (int i = 0; target->ri_TrigDesc != NULL && i < target->ri_TrigDesc->numtriggers; i++)
		{
			const Trigger *trigger = &target->ri_TrigDesc->triggers[i];

			if (trigger->tgqual == NULL)
				continue;
			ours = OidIsValid(ours) ? ours : trigger_function();
			if (trigger->tgfoid == ours)
				target->ri_TrigWhenExprs[i] = always_true();
		}
}

void
wide_install_trigger_hook(void)
{
	next_start_hook = ExecutorStart_hook;
	ExecutorStart_hook = start_with_conditions_ready;
}

/* ---- Making and dropping them ---- */

static Node *
condition_naming(Oid source)
{
	A_Const *name = makeNode(A_Const);
	TypeCast *cast = makeNode(TypeCast);

	name->val.sval = *makeString(psprintf("%u", source));
	name->location = cast->location = -1;
	cast->arg = (Node *) name;
	cast->typeName = makeTypeNameFromOid(REGCLASSOID, -1);
	return (Node *) wide_null_test((Expr *) cast, IS_NOT_NULL);
}

static char *
free_name(Oid relid, Oid source, const char *suffix)
{
	const char *copy = get_rel_name(wide_source_view(source));
	char *stem = pnstrdup(copy, pg_mbcliplen(copy, (int) strlen(copy), MAX_STEM));
	char *name = psprintf("_wide_%s_%s", stem, suffix);

	for (int attempt = 2; OidIsValid(get_trigger_oid(relid, name, true)); attempt++)
		name = psprintf("_wide_%s%d_%s", stem, attempt, suffix);
	return name;
}

static void
create_trigger(const WideFollower *follower, Oid relid, const TriggerKind *kind)
{
	CreateTrigStmt *statement = makeNode(CreateTrigStmt);

	statement->trigname = free_name(relid, follower->source, kind->suffix);
	statement->args = list_make1(makeString(psprintf("%d", follower->root)));
	statement->row = kind->row;
	statement->timing = kind->timing;
	statement->events = kind->events;
	statement->whenClause = condition_naming(follower->source);
	if (kind->transition_table)
	{
		TriggerTransition *gone = makeNode(TriggerTransition);

		gone->name = "gone";
		gone->isTable = true;
		statement->transitionRels = list_make1(gone);
	}

	ObjectAddress trigger = CreateTriggerFiringOn(statement, NULL, relid, InvalidOid, InvalidOid,
												  InvalidOid, trigger_function(), InvalidOid, NULL,
												  false, false, TRIGGER_FIRES_ALWAYS);

	CreateComments(trigger.objectId, TriggerRelationId, 0,
				   "keeps a view of wide.denormalize in step");
	CommandCounterIncrement();
}

static List *
statement_triggers(Oid relid, Oid source)
{
	Relation table = table_open(relid, ShareRowExclusiveLock);
	List *oids = NIL;

	foreach_ptr(const Trigger, trigger, triggers_naming(table, source))
		if (!TRIGGER_FOR_ROW(trigger->tgtype))
			oids = lappend_oid(oids, trigger->tgoid);
	table_close(table, NoLock);
	return oids;
}

void
wide_follow_partition(const WideFollower *follower, Oid relid)
{
	foreach_oid(member, find_all_inheritors(relid, ShareRowExclusiveLock, NULL))
		if (statement_triggers(member, follower->source) == NIL)
			for (size_t i = 0; i < lengthof(kinds); i++)
				if (!kinds[i].row)
					create_trigger(follower, member, &kinds[i]);
}

void
wide_leave_partition(const WideFollower *follower, Oid relid)
{
	foreach_oid(member, find_all_inheritors(relid, AccessExclusiveLock, NULL))
		foreach_oid(trigger, statement_triggers(member, follower->source))
			performDeletion(&(ObjectAddress){TriggerRelationId, trigger, 0}, DROP_RESTRICT,
							PERFORM_DELETION_INTERNAL);
	CommandCounterIncrement();
}

void
wide_fire_always(Oid relid)
{
	Relation catalog = table_open(TriggerRelationId, RowExclusiveLock);

	foreach_oid(member, find_all_inheritors(relid, NoLock, NULL))
	{
		ScanKeyData key;
		HeapTuple tuple;

		ScanKeyInit(&key, Anum_pg_trigger_tgrelid, BTEqualStrategyNumber, F_OIDEQ,
					ObjectIdGetDatum(member));

		SysScanDesc scan =
			systable_beginscan(catalog, TriggerRelidNameIndexId, true, NULL, 1, &key);

		while ((tuple = systable_getnext(scan)) != NULL)
			if (((Form_pg_trigger) GETSTRUCT(tuple))->tgenabled == TRIGGER_FIRES_ON_ORIGIN &&
				((Form_pg_trigger) GETSTRUCT(tuple))->tgfoid == trigger_function())
			{
				tuple = heap_copytuple(tuple);
				((Form_pg_trigger) GETSTRUCT(tuple))->tgenabled = TRIGGER_FIRES_ALWAYS;
				CatalogTupleUpdate(catalog, &tuple->t_self, tuple);
				CacheInvalidateRelcacheByRelid(member);
			}
		systable_endscan(scan);
	}
	table_close(catalog, RowExclusiveLock);
	CommandCounterIncrement();
}

static List *
with_partitions(List *tables)
{
	List *relids = NIL;

	foreach_oid(relid, tables)
		relids = list_concat(relids, find_all_inheritors(relid, AccessShareLock, NULL));
	return relids;
}

void
wide_follow_tables(Oid source)
{
	const WideCopyStatements *statements = wide_copy_statements(source, WIDE_ANY_ROOT);
	WideFollower follower = {source, statements->root};
	List *tables = NIL;

	for (int i = 0; i < statements->join->ntables; i++)
	{
		Oid relid = statements->join->tables[i].relid;

		if (!object_ownercheck(RelationRelationId, relid, GetUserId()))
			aclcheck_error(ACLCHECK_NOT_OWNER, OBJECT_TABLE, get_rel_name(relid));
		tables = list_append_unique_oid(tables, relid);
	}
	list_sort(tables, list_oid_cmp);

	/* A wide table needs no triggers, but a writer that is at work on it knows of no copy. */
	wide_lock_all_politely(with_partitions(tables), ShareRowExclusiveLock);
	foreach_oid(relid, statements->over_wide ? NIL : tables)
	{
		if (statement_triggers(relid, source) != NIL)
			continue;
		wide_follow_partition(&follower, relid);
		for (size_t i = 0; i < lengthof(kinds); i++)
			if (kinds[i].row)
				create_trigger(&follower, relid, &kinds[i]);
	}
}
