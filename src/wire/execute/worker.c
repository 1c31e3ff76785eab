/*
 * worker.c
 *	  The life of a worker: it takes turns until its listener lets go of it.
 */
#include "postgres.h"

#include "access/xact.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "postmaster/bgworker.h"
#include "postmaster/interrupt.h"
#include "storage/ipc.h"
#include "storage/proc.h"
#include "storage/shm_mq.h"
#include "storage/sinval.h"
#include "tcop/tcopprot.h"
#include "utils/guc.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "src/cql/system/system.h"
#include "src/wire/execute/patience.h"
#include "src/wire/execute/turn.h"
#include "src/wire/execute/warning.h"
#include "src/wire/execute/worker.h"

/* For each of the session user's own settings, the value that another role would have. */
static const char *const lent_settings =
	"WITH s AS (SELECT setrole, setdatabase, lower(split_part(item, '=', 1)) AS name,"
	"                  substr(item, strpos(item, '=') + 1) AS setting"
	"           FROM pg_db_role_setting, unnest(setconfig) item"
	"           WHERE setdatabase = 0 OR setdatabase ="
	"                 (SELECT oid FROM pg_database WHERE datname = current_database()))"
	" SELECT name, coalesce("
	"     (SELECT setting FROM s WHERE name = own.name AND setrole = 0"
	"      ORDER BY setdatabase DESC LIMIT 1),"
	"     (SELECT setting FROM pg_file_settings WHERE lower(name) = own.name"
	"      ORDER BY seqno DESC LIMIT 1),"
	"     (SELECT boot_val FROM pg_settings WHERE lower(name) = own.name), '')"
	" FROM s own WHERE pg_get_userbyid(setrole) = session_user";

/* What ALTER ROLE has set for the superuser is not for clients. */
static void
undo_own_settings(void)
{
	StartTransactionCommand();
	PushActiveSnapshot(GetTransactionSnapshot());
	SPI_connect();

	int level = NewGUCNestLevel();

	set_config_option("search_path", "pg_catalog", PGC_SUSET, PGC_S_SESSION, GUC_ACTION_SAVE, true,
					  0, false);
	if (SPI_execute(lent_settings, true, 0) != SPI_OK_SELECT)
		elog(ERROR, "could not read the superuser's settings");
	AtEOXact_GUC(true, level);

	const SPITupleTable *rows = SPI_tuptable;

	for (uint64 i = 0; i < rows->numvals; i++)
		set_config_option(SPI_getvalue(rows->vals[i], rows->tupdesc, 1),
						  SPI_getvalue(rows->vals[i], rows->tupdesc, 2), PGC_SUSET, PGC_S_OVERRIDE,
						  GUC_ACTION_SET, true, LOG, false);
	SPI_finish();
	PopActiveSnapshot();
	CommitTransactionCommand();
}

/* These outrank what the database and the server's files say. */
static void
fix_settings(void)
{
	static const char *const settings[][2] = {
		{"default_transaction_isolation", "read committed"},
		{"session_replication_role", "origin"},
		{"role", "none"},
		{"row_security", "on"},
		{"transaction_timeout", "0"},
		{"exit_on_error", "off"},
		{"zero_damaged_pages", "off"},
		{"client_min_messages", "notice"},
	};

	for (size_t i = 0; i < lengthof(settings); i++)
		if (GetConfigOption(settings[i][0], true, false) != NULL)
			SetConfigOption(settings[i][0], settings[i][1], PGC_SUSET, PGC_S_OVERRIDE);
}

/* ALLOW_CONNECTIONS is checked at each login.  Those who are in stay, and need workers. */
static void
connect_to_database(Oid database)
{
	fix_settings();
	BackgroundWorkerInitializeConnectionByOid(database, InvalidOid, BGWORKER_BYPASS_ALLOWCONN);
	undo_own_settings();
	fix_settings();
}

/* Does meanwhile what an idle backend would. */
static bool
await_turn(shm_mq_handle *jobs, WireBytes *turn)
{
	for (;;)
	{
		Size size;
		void *data;

		CHECK_FOR_INTERRUPTS();
		if (catchupInterruptPending)
			ProcessCatchupInterrupt();

		shm_mq_result result = shm_mq_receive(jobs, &size, &data, true);

		if (ConfigReloadPending)
		{
			ConfigReloadPending = false;
			ProcessConfigFile(PGC_SIGHUP);
		}
		if (result != SHM_MQ_WOULD_BLOCK)
		{
			*turn = result == SHM_MQ_SUCCESS ? (WireBytes){data, (int32) size} : (WireBytes){0};
			return result == SHM_MQ_SUCCESS;
		}

		long until_report = pgstat_report_stat(false);

		WaitLatch(MyLatch, WL_LATCH_SET | WL_EXIT_ON_PM_DEATH | (until_report > 0 ? WL_TIMEOUT : 0),
				  until_report, PG_WAIT_EXTENSION);
		ResetLatch(MyLatch);
	}
}

void
wire_worker_main(Datum handle)
{
	WirePost post;

	memcpy(&post, MyBgworkerEntry->bgw_extra, sizeof(post));
	pqsignal(SIGTERM, die);
	pqsignal(SIGHUP, SignalHandlerForConfigReload);
	pqsignal(SIGINT, wire_handle_cancel);
	BackgroundWorkerUnblockSignals();

	dsm_segment *mapped = dsm_attach(DatumGetUInt32(handle));

	if (mapped == NULL)
		return;

	WireSegment *segment = dsm_segment_address(mapped);
	WireChannel *channel = &segment->channels[post.channel];

	shm_mq_set_receiver((shm_mq *) channel->jobs, MyProc);
	shm_mq_set_sender((shm_mq *) channel->replies, MyProc);

	shm_mq_handle *jobs = shm_mq_attach((shm_mq *) channel->jobs, mapped, NULL);
	shm_mq_handle *replies = shm_mq_attach((shm_mq *) channel->replies, mapped, NULL);
	StringInfo out = makeStringInfo();
	MemoryContext scratch =
		AllocSetContextCreate(TopMemoryContext, "CQL request", 64 * 1024L, 64 * 1024L, 8 * WIRE_MB);
	char address[INET6_ADDRSTRLEN];
	WireBytes turn;

	connect_to_database(segment->database);
	wire_print_address(&segment->address, address);
	cql_set_node_address(address, wire_port_of(&segment->address));
	wire_init_patience(post.patient ? &channel->urge : NULL);
	wire_collect_warnings();
	while (shm_mq_send(replies, out->len, out->data, false, true) == SHM_MQ_SUCCESS &&
		   await_turn(jobs, &turn))
	{
		resetStringInfo(out);
		wire_take_turn(turn, out, scratch);

		/* Being told to exit cuts short the wait for a synchronous standby. */
		if (ProcDiePending)
			break;
	}
}
