/*
 * module.c
 *	  What happens when a backend loads the library.
 *
 * The library needs no preloading, so this may run at any moment of a session,
 * even in the middle of planning a query.
 */
#include "postgres.h"

#include "fmgr.h"

#include "src/compat.h"
#include "src/convert/capture.h"
#include "src/cql/types/key.h"
#include "src/ddl/events.h"
#include "src/fdw/plan/arbiter.h"
#include "src/fdw/plan/join_order.h"
#include "src/feed/observe.h"
#include "src/feed/outbox.h"
#include "src/feed/worker.h"
#include "src/replicate/send.h"
#include "src/row/xact.h"
#include "src/settings.h"
#include "src/view/joined/summary.h"
#include "src/view/joined/triggers.h"
#include "src/view/keyed/follow.h"
#include "src/wire/listen/control.h"

PG_MODULE_MAGIC;

void
_PG_init(void)
{
	wide_define_settings();
	wide_install_join_hook();
	wide_install_arbiter_hook();
	wide_install_trigger_hook();
	wide_register_xact_callbacks();
	wide_register_view_follower();
	wide_register_summaries();
	wide_register_feed_observer();
	wide_register_outboxes();
	wide_register_feed_worker();
	wide_register_capture();
	wide_register_sender();
	cql_register_key_types();
	wide_watch_upgrade();
	wire_resume_listeners();
}
