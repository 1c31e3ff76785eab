/*
 * batch.c
 *	  wide.batch: several writes under one TTL and write time, all or none.
 *
 * An error undoes the statement that called us, and with it the whole batch.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "parser/parser.h"
#include "tcop/utility.h"
#include "utils/array.h"
#include "utils/builtins.h"

#include "src/api/call.h"

typedef struct Batch
{
	int count;
	Datum *statements;
	bool *nulls;
	bool require_rows;
	volatile int current; /* the one that an error is about */
	volatile int64 rows;
} Batch;

/* A syntax error's position is in the statement, not in the call of wide.batch. */
static void
locate_syntax_error(void *sql)
{
	int position = geterrposition();

	if (position > 0)
	{
		errposition(0);
		internalerrposition(position);
		internalerrquery(sql);
	}
	else
		errcontext("SQL statement \"%s\"", (const char *) sql);
}

static void
check_statement(char *sql)
{
	ErrorContextCallback callback = {error_context_stack, locate_syntax_error, sql};

	error_context_stack = &callback;

	List *parsed = raw_parser(sql, RAW_PARSE_DEFAULT);

	if (parsed == NIL)
		ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("statement is empty"));
	if (list_length(parsed) > 1)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot put several statements in one element"),
				errhint("Make each statement an element of the array."));

	Node *statement = linitial_node(RawStmt, parsed)->stmt;

	if (!IsA(statement, InsertStmt) && !IsA(statement, UpdateStmt) && !IsA(statement, DeleteStmt))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("%s is not allowed in a batch", CreateCommandName(statement)),
				errdetail("A batch holds only INSERT, UPDATE and DELETE."));
	error_context_stack = callback.previous;
}

static void
run_statement(Batch *batch, char *sql)
{
	SPIExecuteOptions options = {.dest = None_Receiver};
	int status = SPI_execute_extended(sql, &options);

	if (status < 0)
		elog(ERROR, "SPI_execute failed: %s", SPI_result_code_string(status));
	if (batch->require_rows && SPI_processed == 0)
		ereport(ERROR, errcode(ERRCODE_NO_DATA_FOUND), errmsg("no row was changed"),
				errdetail("With require_rows, each statement must change a row."));
	batch->rows += (int64) SPI_processed;
}

/* Nothing runs until every statement has been found to be a write. */
static void
run_batch(Batch *batch)
{
	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "wide.batch", ALLOCSET_DEFAULT_SIZES);

	for (batch->current = 0; batch->current < batch->count; batch->current++)
	{
		if (batch->nulls[batch->current])
			ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("statement is null"));
		MemoryContextSwitchTo(scratch);
		check_statement(TextDatumGetCString(batch->statements[batch->current]));
		MemoryContextReset(scratch);
	}
	for (batch->current = 0; batch->current < batch->count; batch->current++)
	{
		MemoryContextSwitchTo(scratch);
		run_statement(batch, TextDatumGetCString(batch->statements[batch->current]));
		MemoryContextReset(scratch);
	}
}

PG_FUNCTION_INFO_V1(wide_batch);
Datum
wide_batch(PG_FUNCTION_ARGS)
{
	ArrayType *array = DatumGetArrayTypeP(wide_required_arg(fcinfo, 0, "statements"));
	WideWriteOptions options = wide_write_options_arg(fcinfo, 1);
	MemoryContext context = CurrentMemoryContext;
	WideBatchScope scope;
	Batch batch = {.require_rows = PG_NARGS() > 3 &&
								   DatumGetBool(wide_required_arg(fcinfo, 3, "require_rows"))};

	deconstruct_array(array, TEXTOID, -1, false, TYPALIGN_INT, &batch.statements, &batch.nulls,
					  &batch.count);
	SPI_connect();
	wide_enter_batch(&scope, options);
	PG_TRY();
	{
		run_batch(&batch);
	}
	PG_CATCH();
	{
		wide_leave_batch(&scope);
		wide_rethrow_prefixed(context, "statement %d of the batch", batch.current + 1);
	}
	PG_END_TRY();
	wide_leave_batch(&scope);
	SPI_finish();
	PG_RETURN_INT64(batch.rows);
}
