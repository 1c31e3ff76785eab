/*
 * send.c
 *	  Gathering what a statement writes to a published table, and logging it as text.
 *
 * Nothing is logged before the statement ends.  Its rows may be written from within
 * an inner subtransaction, whose rollback would undo the WAL record but not the
 * write.  The README has the rest of the argument.
 */
#include "postgres.h"

#include "access/xact.h"
#include "access/xlog.h"
#include "catalog/pg_publication.h"
#include "lib/ilist.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/inval.h"
#include "utils/memutils.h"

#include "src/exec/observer.h"
#include "src/line/record.h"
#include "src/replicate/message.h"
#include "src/replicate/send.h"
#include "src/replicate/wal.h"
#include "src/row/batch.h"
#include "src/row/keylock.h"
#include "src/settings.h"
#include "src/view/keyed/view.h"

typedef struct Sender
{
	WideObserver observer;
	MemoryContext context;
	Relation rel;
	Oid relid;
	Snapshot snapshot;
	LsmBatch *records; /* the last that was written for each key */
	bool stale;		   /* another writer's are among them, so only their keys count */
	SubTransactionId subxact;
	dlist_node link;
} Sender;

/* Those that have not ended. */
static dlist_head senders = DLIST_STATIC_INIT(senders);

bool
wide_subscriber_derives(Relation rel)
{
	return wide_table(rel)->feed.name != NULL ||
		   (wide_table(rel)->is_view && !wide_view_options(RelationGetRelid(rel)).manual);
}

text *
wide_first_copy_head(Relation rel, int natts)
{
	StringInfoData head;

	if (wide_subscriber_derives(rel))
		return cstring_to_text(wide_message_tag(WIDE_MESSAGE_VIEW));
	initStringInfo(&head);
	appendStringInfoString(&head, wide_message_tag(WIDE_MESSAGE_COPY));
	wide_write_heading(rel, natts, &head);
	return cstring_to_text(head.data);
}

/* A writer has locked it. */
static Relation
open_store(Relation rel)
{
	return RelationIdGetRelation(wide_table(rel)->store_relid);
}

void
wide_send_truncate(Relation rel)
{
	Relation store = open_store(rel);

	if (RelationIsLogicallyLogged(store))
		wide_log_truncate(store);
	RelationClose(store);
}

/* ---- Logging ---- */

/* Logs parts from the start of the text, until the rest would fit one record. */
static void
log_parts(Relation store, StringInfo text)
{
	int done = 0;

	while (text->len - done > WIDE_MAX_LOGGED_TEXT)
	{
		int length = pg_mbcliplen(text->data + done, text->len - done, WIDE_MAX_LOGGED_TEXT);

		wide_log_insert(store, wide_message_tag(WIDE_MESSAGE_PART), text->data + done, length);
		done += length;
	}
	if (done > 0)
		memmove(text->data, text->data + done, text->len - done + 1);
	text->len -= done;
}

/* NULL if the write was rolled back: the key is then not held, and not ours to send. */
static const LsmRecord *
own_version(WideKeyAccess *access, const LsmRecord *record)
{
	const LsmRecord *newest = wide_newest_version(access, wide_record_key(record));

	return newest != NULL && wide_is_own_xid(newest->xid) ? newest : NULL;
}

static void
log_changes(const Sender *sender)
{
	const WideTable *table = wide_table(sender->rel);
	Relation store = open_store(sender->rel);
	WideRecordWriter *writer = wide_record_writer(sender->rel);
	MemoryContext each =
		AllocSetContextCreate(sender->context, "wide sent row", ALLOCSET_DEFAULT_SIZES);
	int level = wide_use_output_settings();
	const LsmRecord *record;
	WideKeyAccess access;
	StringInfoData text;

	initStringInfo(&text);
	wide_write_heading(sender->rel, table->natts, &text);
	if (sender->stale)
		wide_access_begin(&access, sender->rel, sender->snapshot);

	MemoryContext caller = MemoryContextSwitchTo(each);

	lsm_batch_rewind(sender->records);
	while ((record = lsm_batch_next(sender->records)) != NULL)
	{
		CHECK_FOR_INTERRUPTS();
		MemoryContextReset(each);
		if (sender->stale && (record = own_version(&access, record)) == NULL)
			continue;
		appendStringInfoChar(&text, '\n');
		wide_version_write(writer, record, &text);
		log_parts(store, &text);
	}
	log_parts(store, &text);
	wide_log_insert(store, wide_message_tag(WIDE_MESSAGE_CHANGES), text.data, text.len);
	MemoryContextSwitchTo(caller);

	if (sender->stale)
		wide_access_end(&access);
	AtEOXact_GUC(false, level);
	RelationClose(store);
}

/* ---- Observing ---- */

static void
gather(Sender *sender, const LsmRecord *record)
{
	wide_batch_add(sender->records, record, wide_batch_memory / 4);
}

/* A table whose last static column is gone may still have such records to delete. */
static void
changed(WideObserver *observer, const LsmRecord *before, const LsmRecord *after)
{
	Sender *sender = (Sender *) observer;
	const WideTable *table = wide_table(sender->rel);

	if (table->has_statics || !wide_is_statics(table, wide_record_key(after)))
		gather(sender, after);
}

/* That of an outer statement, or of another part of this one. */
static Sender *
other_sender(const Sender *sender)
{
	dlist_iter iter;

	dlist_foreach(iter, &senders)
	{
		Sender *other = dlist_container(Sender, link, iter.cur);

		if (other != sender && other->relid == sender->relid)
			return other;
	}
	return NULL;
}

static void
hand_over(const Sender *sender, Sender *heir)
{
	const LsmRecord *record;

	heir->stale = true;
	lsm_batch_rewind(sender->records);
	while ((record = lsm_batch_next(sender->records)) != NULL)
	{
		CHECK_FOR_INTERRUPTS();
		gather(heir, record);
	}
}

static void
forget(Sender *sender)
{
	dlist_delete(&sender->link);
	MemoryContextDelete(sender->context);
}

static void
end(WideObserver *observer, WideWriter *writer)
{
	Sender *sender = (Sender *) observer;
	Sender *heir = other_sender(sender);
	MemoryContext caller = MemoryContextSwitchTo(sender->context);

	if (heir != NULL)
		hand_over(sender, heir);
	else if (lsm_batch_size(sender->records) > 0)
		log_changes(sender);
	MemoryContextSwitchTo(caller);
	lsm_batch_destroy(sender->records);
	forget(sender);
}

/* The caller has an xid, so a slot that is made after a later publication waits for it. */
static bool
is_published(Relation rel)
{
	PublicationDesc publications;

	AcceptInvalidationMessages();

	Relation store = open_store(rel);

	RelationBuildPublicationDesc(store, &publications);
	RelationClose(store);
	return publications.pubactions.pubinsert;
}

static WideObserver *
begin(Relation rel, Snapshot snapshot)
{
	if (!XLogLogicalInfoActive() || !is_published(rel) || wide_subscriber_derives(rel))
		return NULL;

	MemoryContext context =
		AllocSetContextCreate(TopTransactionContext, "wide sender", ALLOCSET_DEFAULT_SIZES);
	Sender *sender = MemoryContextAlloc(context, sizeof(Sender));

	*sender = (Sender){.observer = {changed, end, .ignores_before = true},
					   .context = context,
					   .rel = rel,
					   .relid = RelationGetRelid(rel),
					   .snapshot = snapshot,
					   .records = lsm_batch_create(wide_arena(context)),
					   .subxact = GetCurrentSubTransactionId()};
	dlist_push_head(&senders, &sender->link);
	return &sender->observer;
}

static void
at_end_of_transaction(XactEvent event, void *arg)
{
	if ((event == XACT_EVENT_PRE_COMMIT || event == XACT_EVENT_PRE_PREPARE) &&
		!dlist_is_empty(&senders))
		elog(ERROR, "changes to a published wide table were not logged");
	dlist_init(&senders);
}

static void
at_end_of_subtransaction(SubXactEvent event, SubTransactionId id, SubTransactionId parent,
						 void *arg)
{
	dlist_mutable_iter iter;

	if (event != SUBXACT_EVENT_ABORT_SUB)
		return;
	dlist_foreach_modify(iter, &senders)
	{
		Sender *sender = dlist_container(Sender, link, iter.cur);

		if (sender->subxact >= id)
			forget(sender);
	}
}

void
wide_register_sender(void)
{
	wide_register_late_observer(begin);
	RegisterXactCallback(at_end_of_transaction, NULL);
	RegisterSubXactCallback(at_end_of_subtransaction, NULL);
}
