/*
 * write_timing.c
 *	  Timing a statement with a copy's upkeep and without it.
 *
 * Without means that the copy is dropped, in a subtransaction, so that nothing of
 * its triggers is left to pay for.  That spoils every plan, so the sides take turns
 * in a few rounds, each warmed anew, and not run by run.
 */
#include "postgres.h"

#include "catalog/dependency.h"
#include "catalog/pg_class.h"
#include "catalog/pg_sequence.h"
#include "miscadmin.h"
#include "parser/parser.h"
#include "parser/parsetree.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/plancache.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

#include "src/advise/judge/counting.h"
#include "src/advise/compare/write_timing.h"
#include "src/catalog/lookup.h"
#include "src/compat.h"
#include "src/host/aside.h"
#include "src/query/query.h"
#include "src/view/keyed/view.h"

#define ROUNDS 4

enum
{
	WITHOUT_COPY,
	WITH_COPY
};

typedef struct Trial
{
	const char *sql;
	Oid copy;
	int iterations;
	WideTimedWrite *sides;
	WideUsage *samples[WIDE_TRIAL_SIDES];

	/* The turn that is under way: its side, and the samples that it is to take. */
	int side;
	int next;
	int end;
	SPIPlanPtr plan;
} Trial;

static void
check_statement(const char *sql)
{
	List *statements = raw_parser(sql, RAW_PARSE_DEFAULT);
	Node *statement =
		list_length(statements) == 1 ? linitial_node(RawStmt, statements)->stmt : NULL;

	if (statement == NULL ||
		!(IsA(statement, InsertStmt) || IsA(statement, UpdateStmt) || IsA(statement, DeleteStmt) ||
		  IsA(statement, MergeStmt) || IsA(statement, SelectStmt) || IsA(statement, CallStmt)))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("statement must be a single INSERT, UPDATE, DELETE, MERGE, SELECT or CALL"));
}

static void
check_copy(Oid copy)
{
	const char *name = get_rel_name(copy);

	if (name == NULL)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
				errmsg("relation with OID %u does not exist", copy));
	if (wide_view_options(copy).source == NULL)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE), errmsg("\"%s\" is not a copy", name),
				errhint("Name one that wide.views lists."));
	if (!object_ownercheck(RelationRelationId, copy, GetUserId()))
		aclcheck_error(ACLCHECK_NOT_OWNER, OBJECT_FOREIGN_TABLE, name);
	if (wide_view_options(copy).manual)
		ereport(NOTICE, errmsg("copy \"%s\" is manual, so writes do not keep it up", name),
				errhint("Its price is that of wide.refresh_view."));
}

/* ---- Sequences ---- */

/* Those that the plan names, and those of the identity columns that it may fill. */
static List *
sequences_used(const char *sql)
{
	CachedPlan *cached = SPI_plan_get_cached_plan(wide_prepare(sql, 0, NULL));
	List *relids = NIL;

	foreach_node(PlannedStmt, plan, cached->stmt_list)
	{
		relids = list_concat_unique_oid(relids, plan->relationOids);
		foreach_int(rti, plan->resultRelations)
			relids = list_concat_unique_oid(relids,
											getOwnedSequences(rt_fetch(rti, plan->rtable)->relid));
	}
	ReleaseCachedPlan(cached, NULL);
	return relids;
}

/* A sequence that is altered gets a new file, and a rollback then undoes nextval() too. */
static void
make_undoable(Oid relid)
{
	HeapTuple tuple = SearchSysCacheCopy1(SEQRELID, ObjectIdGetDatum(relid));

	if (HeapTupleIsValid(tuple) && object_ownercheck(RelationRelationId, relid, GetUserId()))
		SPI_execute(psprintf("ALTER SEQUENCE %s INCREMENT " INT64_FORMAT,
							 wide_qualified_name(relid),
							 ((Form_pg_sequence) GETSTRUCT(tuple))->seqincrement),
					false, 0);
}

/* ---- Runs ---- */

static WideUsage
execute(Trial *trial)
{
	WideUsage start = wide_usage();

	SPI_execute_plan_extended(trial->plan, &(SPIExecuteOptions){.dest = None_Receiver});
	trial->sides[trial->side].rows = SPI_processed;
	return wide_usage_since(start);
}

static void
take_sample(void *arg)
{
	Trial *trial = arg;

	trial->samples[trial->side][trial->next++] = execute(trial);
}

/* Only this transaction's, which no other session's statistics disturb. */
static int64
rows_written(Oid copy)
{
	double rows = 0;

	wide_select_numbers(
		psprintf(
			"SELECT pg_catalog.sum(n)::pg_catalog.float8 FROM wide.views v "
			"JOIN wide.tables t USING (name), LATERAL (VALUES "
			"(pg_catalog.pg_stat_get_xact_tuples_inserted(t.store)), "
			"(pg_catalog.pg_stat_get_xact_tuples_updated(t.store)), "
			"(pg_catalog.pg_stat_get_xact_tuples_deleted(t.store))) w (n) "
			"WHERE '%u'::pg_catalog.oid OPERATOR(pg_catalog.=) ANY (ARRAY[name, base]::pg_catalog.oid[])",
			copy),
		&rows);
	return (int64) rows;
}

static void
warm(void *trial)
{
	execute(trial);
}

static void
count_extra_writes(void *arg)
{
	Trial *trial = arg;
	int64 before = rows_written(trial->copy);

	execute(trial);
	trial->sides[WITH_COPY].extra_writes = rows_written(trial->copy) - before;
}

static void
take_turn(void *arg)
{
	Trial *trial = arg;

	if (trial->side == WITHOUT_COPY)
	{
		set_config_option("client_min_messages", "warning", PGC_USERSET, PGC_S_SESSION,
						  GUC_ACTION_LOCAL, true, 0, false);
		SPI_execute(psprintf("DROP FOREIGN TABLE %s CASCADE", wide_qualified_name(trial->copy)),
					false, 0);
	}
	trial->plan = wide_prepare(trial->sql, 0, NULL);
	if (trial->side == WITH_COPY && trial->next == 0)
		wide_run_aside(count_extra_writes, trial);
	for (int run = 0; run < WIDE_WARMING_RUNS; run++)
		wide_run_aside(warm, trial);
	while (trial->next < trial->end)
	{
		CHECK_FOR_INTERRUPTS();
		wide_run_aside(take_sample, trial);
	}
	SPI_freeplan(trial->plan);
}

static void
take_rounds(void *arg)
{
	Trial *trial = arg;
	int rounds = Min(ROUNDS, trial->iterations);
	List *sequences = sequences_used(trial->sql);

	foreach_oid(relid, sequences)
		make_undoable(relid);
	for (int round = 0; round < rounds; round++)
		for (int turn = 0; turn < WIDE_TRIAL_SIDES; turn++)
		{
			trial->side = (round + turn) % WIDE_TRIAL_SIDES;
			trial->next = trial->iterations * round / rounds;
			trial->end = trial->iterations * (round + 1) / rounds;
			wide_run_aside(take_turn, trial);
		}
}

/* Leaves the times in "scratch", sorted. */
static WideUsage
median_usage(const WideUsage *samples, int count, double *scratch)
{
	WideUsage median;

	for (int i = 0; i < count; i++)
		scratch[i] = (double) samples[i].buffers;
	median.buffers = (int64) wide_median(scratch, count);
	for (int i = 0; i < count; i++)
		scratch[i] = (double) samples[i].wal_bytes;
	median.wal_bytes = (int64) wide_median(scratch, count);
	for (int i = 0; i < count; i++)
		scratch[i] = samples[i].ms;
	median.ms = wide_median(scratch, count);
	return median;
}

void
wide_write_trial(const char *sql, Oid copy, int iterations, WideTimedWrite sides[WIDE_TRIAL_SIDES])
{
	Trial trial = {.sql = sql, .copy = copy, .iterations = iterations, .sides = sides};
	double *times[WIDE_TRIAL_SIDES];

	check_statement(sql);
	check_copy(copy);
	for (int i = 0; i < WIDE_TRIAL_SIDES; i++)
	{
		trial.samples[i] = palloc(iterations * sizeof(WideUsage));
		times[i] = palloc(iterations * sizeof(double));
	}
	wide_run_aside(take_rounds, &trial);
	for (int i = 0; i < WIDE_TRIAL_SIDES; i++)
		sides[i].median = median_usage(trial.samples[i], iterations, times[i]);
	wide_notice_noise(times, iterations);
}
