/*
 * statements.c
 *	  What pg_stat_statements has recorded of this database.
 */
#include "postgres.h"

#include "catalog/pg_authid.h"
#include "catalog/pg_type.h"
#include "commands/extension.h"
#include "miscadmin.h"
#include "parser/parser.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/snapmgr.h"

#include "src/advise/judge/attempt.h"
#include "src/advise/judge/statements.h"
#include "src/catalog/owner.h"
#include "src/compat.h"
#include "src/query/query.h"

/*
 * A constant becomes a parameter even where the grammar has none, as in interval $1
 * and extract($1 FROM t); and where its value is nothing to the query, as in count($1)
 * and EXISTS (SELECT $1.  What was run by EXECUTE still starts with its PREPARE.
 */
static const struct
{
	const char *pattern;
	const char *replacement;
} mends[] = {
	{"^\\s*prepare\\s.*?\\mas\\M", ""},
	{"\\m(interval|date|(?:timestamp|time)(?:tz|\\s+with(?:out)?\\s+time\\s+zone)?|uuid|numeric|jsonb?)"
	 "\\s+(\\$\\d+)",
	 "\\2::\\1"},
	{"\\mextract\\s*\\(\\s*(\\$\\d+)\\s+from\\M", "pg_catalog.extract(\\1,"},
	{"\\mcount\\s*\\(\\s*\\$\\d+\\s*\\)", "count(*)"},
	{"\\m(exists[\\s(]+select)\\s+\\$\\d+", "\\1 1"},
};

static const char statements_sql[] =
	"SELECT query, userid, sum(calls)::int8, sum(total_plan_time + total_exec_time), "
	"sum(rows)::float8, mended FROM %s.pg_stat_statements, %s mended "
	"WHERE dbid = %u AND %s AND mended ~* $$^(?:\\s|\\(|--[^\\n]*\\n|/\\*.*?\\*/)*(?:%s)\\M$$ "
	"AND mended ~* $$\\m(?:from|table|set)\\M$$ GROUP BY query, userid, mended";

typedef struct Reading
{
	const char *roles; /* a condition */
	const char *verbs;
	List *statements;
	MemoryContext context;
} Reading;

WideStatement *
wide_given_statement(char *text)
{
	WideStatement *statement = palloc(sizeof(WideStatement));

	*statement = (WideStatement){.text = text, .role = GetUserId(), .sql = text};
	return statement;
}

static void
take_statement(void *arg, TupleTableSlot *slot)
{
	Reading *reading = arg;
	const Datum *values = slot->tts_values;

	MemoryContextSwitchTo(reading->context);

	WideStatement *statement = palloc(sizeof(WideStatement));

	*statement = (WideStatement){.text = TextDatumGetCString(values[0]),
								 .role = DatumGetObjectId(values[1]),
								 .recorded = true,
								 .calls = DatumGetInt64(values[2]),
								 .milliseconds = DatumGetFloat8(values[3]),
								 .rows = DatumGetFloat8(values[4]),
								 .sql = TextDatumGetCString(values[5])};
	reading->statements = lappend(reading->statements, statement);
}

typedef struct Texts
{
	List *found;
	MemoryContext context;
} Texts;

static void
take_text(void *arg, TupleTableSlot *slot)
{
	Texts *texts = arg;

	MemoryContextSwitchTo(texts->context);
	texts->found = lappend(texts->found, TextDatumGetCString(slot->tts_values[0]));
}

/* Runs our own SQL, whose names are pg_catalog's. */
static void
run(const char *sql, WideRowCallback callback, void *arg)
{
	WideSavedRole saved = wide_become_owner(GetUserId());

	wide_run_plan(wide_prepare(sql, 0, NULL), NULL, GetActiveSnapshot(), callback, arg);
	wide_leave_owner(saved);
}

static List *
select_texts(const char *sql)
{
	Texts texts = {NIL, CurrentMemoryContext};

	run(sql, take_text, &texts);
	return texts.found;
}

static bool
is_installed(void)
{
	return OidIsValid(get_extension_oid("pg_stat_statements", true));
}

static const char *
its_schema(void)
{
	return linitial(select_texts("SELECT extnamespace::regnamespace::text FROM pg_extension "
								 "WHERE extname = 'pg_stat_statements'"));
}

static void
read_statements(void *arg)
{
	Reading *reading = arg;
	const char *mended = "query";

	for (size_t i = 0; i < lengthof(mends); i++)
		mended = psprintf("regexp_replace(%s, $$%s$$, $$%s$$, 'gi')", mended, mends[i].pattern,
						  mends[i].replacement);
	reading->context = CurrentMemoryContext;
	run(psprintf(statements_sql, its_schema(), mended, MyDatabaseId, reading->roles,
				 reading->verbs),
		take_statement, reading);
}

/* ---- Reads ---- */

static int
compare_costs(const ListCell *a, const ListCell *b)
{
	const WideStatement *first = lfirst(a);
	const WideStatement *second = lfirst(b);

	return (first->milliseconds < second->milliseconds) -
		   (first->milliseconds > second->milliseconds);
}

List *
wide_recorded_reads(void)
{
	if (!is_installed())
		ereport(
			ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("cannot find the workload without extension \"pg_stat_statements\""),
			errhint("Add it to shared_preload_libraries and create it in this database, or pass "
					"the queries in an array."));

	Reading reading = {.verbs = "select|with|table"};
	Oid caller = GetUserId();

	foreach_ptr(
		char, number,
		select_texts(psprintf("SELECT DISTINCT userid::text FROM %s.pg_stat_statements(false) "
							  "JOIN pg_roles r ON r.oid = userid WHERE dbid = %u",
							  its_schema(), MyDatabaseId)))
	{
		Oid role = atooid(number);

		if (!member_can_set_role(caller, role))
			continue;

		/* Without that privilege, only the role itself is shown its texts. */
		reading.roles = psprintf("userid = %u", role);

		ErrorData *error =
			wide_attempt_as(has_privs_of_role(caller, ROLE_PG_READ_ALL_STATS) ? caller : role,
							read_statements, &reading);

		if (error != NULL)
			ReThrowError(error);
	}
	list_sort(reading.statements, compare_costs);
	return reading.statements;
}

/* ---- Updates ---- */

typedef struct Update
{
	const WideStatement *statement;
	Node *parsed;
} Update;

static void
parse_update(void *arg)
{
	Update *update = arg;

	update->parsed =
		linitial_node(RawStmt, raw_parser(update->statement->sql, RAW_PARSE_DEFAULT))->stmt;
}

List *
wide_recorded_updates(void)
{
	Reading reading = {.roles = "true", .verbs = "update"};
	List *updates = NIL;

	/* It may be there and yet not loaded, or not the caller's to read. */
	if (!is_installed() || wide_attempt(read_statements, &reading) != NULL)
		return NIL;
	foreach_ptr(WideStatement, statement, reading.statements)
	{
		Update *update = palloc(sizeof(Update));

		update->statement = statement;
		if (wide_attempt(parse_update, update) == NULL && IsA(update->parsed, UpdateStmt))
			updates = lappend(updates, update);
	}
	return updates;
}

double
wide_updates_of(List *updates, const char *table, const char *column)
{
	double rows = 0;

	foreach_ptr(Update, update, updates)
		if (strcmp(((UpdateStmt *) update->parsed)->relation->relname, table) == 0)
			foreach_node(ResTarget, target, ((UpdateStmt *) update->parsed)->targetList)
				if (strcmp(target->name, column) == 0)
					rows += update->statement->rows;
	return rows;
}
