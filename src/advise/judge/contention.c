/*
 * contention.c
 *	  The copied columns that change often.
 *
 * PostgreSQL counts updates by table, not by column.  So a column is judged by the
 * triggers that set it, by pg_stat_statements and by its name; and only if those
 * explain nothing is a busy table's every copied column suspected.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "miscadmin.h"
#include "optimizer/optimizer.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "src/advise/judge/contention.h"
#include "src/advise/judge/counting.h"
#include "src/advise/judge/statements.h"
#include "src/advise/judge/upkeep.h"
#include "src/catalog/owner.h"
#include "src/compat.h"
#include "src/query/query.h"

/* Updates are frequent if they are at least so many, and this share of the table's rows. */
#define MANY_UPDATES 100
#define BUSY_SHARE 0.1

/* A table is at the fine end of the join, where writers wait for nobody, if a change writes fewer.
 */
#define FANS_OUT 1.5

/*
 * Each column, and what speaks against it.  A trigger in PL/pgSQL assigns to it, and one
 * in C, such as moddatetime, has it for its first argument.
 */
static const char columns_sql[] =
	"WITH family AS (SELECT %1$u::oid AS relid UNION SELECT relid FROM pg_partition_tree(%1$u)) "
	"SELECT attnum, attname::text, "
	"(SELECT min(tgname::text) FROM pg_trigger JOIN pg_proc p ON p.oid = tgfoid "
	" WHERE tgrelid IN (TABLE family) AND tgtype & 19 = 19 AND tgenabled IN ('O', 'A') "
	" AND (position(convert_to(attname, getdatabaseencoding()) || decode('00', 'hex') IN tgargs) = 1 "
	"  OR lower(attname) IN (SELECT lower(m[1]) FROM regexp_matches(prosrc, "
	"   $$(?:^|;|\\n|\\m(?:begin|then|else))\\s*new\\s*\\.\\s*\"?([^\\s\":=]+)\"?\\s*:?=$$, 'gi') m))), "
	"CASE typcategory WHEN 'D' THEN attname ~* 'updat|modif|changed|seen|login|access' "
	" WHEN 'N' THEN attname ~* '(^|_)(version|views|hits|likes|visits|balance|count)$' ELSE false END, "
	"EXISTS (SELECT FROM pg_constraint WHERE conrelid = attrelid AND contype IN ('p', 'f') "
	" AND attnum = ANY (conkey)), "
	"(SELECT sum(pg_stat_get_tuples_updated(relid) + pg_stat_get_xact_tuples_updated(relid))::float8 "
	" FROM family) "
	"FROM pg_attribute JOIN pg_type t ON t.oid = atttypid WHERE attrelid = %1$u AND attnum > 0 "
	"ORDER BY attnum";

typedef struct Inquiry
{
	const WideUpkeep *table;
	Bitmapset *copied;
	List *recorded; /* from wide_recorded_updates() */

	StringInfo busy;   /* the copied columns that have evidence against them, with it */
	StringInfo others; /* the other copied columns, but for keys */
	bool explained;	   /* whether anything tells which columns the table's updates change */
	double updates;
} Inquiry;

static bool
is_frequent(const Inquiry *inquiry, double updates)
{
	return updates >= Max(MANY_UPDATES, BUSY_SHARE * inquiry->table->table_rows);
}

static void
weigh_column(void *arg, TupleTableSlot *slot)
{
	Inquiry *inquiry = arg;
	const Datum *values = slot->tts_values;
	const char *name = TextDatumGetCString(values[1]);
	double recorded = wide_updates_of(inquiry->recorded, get_rel_name(inquiry->table->relid), name);
	const char *evidence = NULL;

	if (!slot->tts_isnull[2])
		evidence = psprintf("trigger %s sets it", quote_identifier(TextDatumGetCString(values[2])));
	else if (is_frequent(inquiry, recorded))
		evidence = psprintf("updated in %s", wide_rows_text(recorded));
	else if (DatumGetBool(values[3]))
		evidence = "to judge by its name";
	inquiry->updates = DatumGetFloat8(values[5]);
	inquiry->explained |= evidence != NULL;

	if (!bms_is_member(DatumGetInt16(values[0]) - FirstLowInvalidHeapAttributeNumber,
					   inquiry->copied))
		return;
	if (evidence != NULL)
		appendStringInfo(inquiry->busy, ", %s (%s)", quote_identifier(name), evidence);
	else if (!DatumGetBool(values[4]))
		appendStringInfo(inquiry->others, ", %s", quote_identifier(name));
}

static Bitmapset *
copied_columns(const WideDesign *design, Oid relid)
{
	Query *source = wide_design_source(design);
	Node *expressions =
		wide_flatten_aliases(source, (Node *) list_make2(source->targetList, source->jointree));
	Bitmapset *columns = NULL;

	foreach_node(Var, var, pull_vars_of_level(expressions, 0))
		if (list_nth_node(RangeTblEntry, source->rtable, var->varno - 1)->relid == relid)
			columns = bms_add_member(columns, var->varattno - FirstLowInvalidHeapAttributeNumber);
	return columns;
}

static char *
note_on(const WideDesign *design, const WideUpkeep *table, List *recorded)
{
	Inquiry inquiry = {.table = table,
					   .copied = copied_columns(design, table->relid),
					   .recorded = recorded,
					   .busy = makeStringInfo(),
					   .others = makeStringInfo()};
	const char *name = quote_identifier(get_rel_name(table->relid));
	bool fans_out = table->writes >= FANS_OUT;
	const char *effect =
		fans_out
			? psprintf("Each change rewrites about %s, and writers of the rows that join to it "
					   "wait for it, or deadlock.",
					   wide_rows_text(table->writes))
			: "Each change is a write to the copy too.";

	/* This is for the search_path that comes with it. */
	WideSavedRole saved = wide_become_owner(GetUserId());

	wide_run_plan(wide_prepare(psprintf(columns_sql, table->relid), 0, NULL), NULL,
				  GetActiveSnapshot(), weigh_column, &inquiry);
	wide_leave_owner(saved);

	if (inquiry.busy->len > 0)
		return psprintf(
			"contention: the copy reads what changes often in %s: %s. %s Leave out what "
			"the query can do without.",
			name, inquiry.busy->data + strlen(", "), effect);
	if (fans_out && !inquiry.explained && inquiry.others->len > 0 &&
		is_frequent(&inquiry, inquiry.updates))
		return psprintf(
			"contention: %s has %s, and its statistics count %s updated. See whether that is in %s. %s",
			name, wide_rows_text(table->table_rows), wide_rows_text(inquiry.updates),
			inquiry.others->data + strlen(", "), effect);
	return NULL;
}

List *
wide_contention_notes(const WideDesign *design, List *upkeep)
{
	List *recorded = wide_recorded_updates();
	List *notes = NIL;

	foreach_ptr(WideUpkeep, table, upkeep)
	{
		char *note = note_on(design, table, recorded);

		if (note != NULL)
			notes = lappend(notes, note);
	}
	return notes;
}
