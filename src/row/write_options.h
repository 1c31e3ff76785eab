/*
 * write_options.h
 *	  The TTL and write time that a statement takes from its surroundings.
 */
#ifndef WIDE_ROW_WRITE_OPTIONS_H
#define WIDE_ROW_WRITE_OPTIONS_H

#include "datatype/timestamp.h"

#include "src/row/merge_rules.h"

/* What a function or a CQL statement asks of the writes that it runs. */
typedef struct WideWriteOptions
{
	bool has_ttl; /* beats wide.using_ttl and default_ttl */
	int64 ttl;	  /* microseconds; 0 for no expiry */
	bool has_time;
	TimestampTz time;
	bool no_marker;		   /* an INSERT acts as CQL's UPDATE: the row lives by its cells */
	bool statics_only;	   /* an INSERT has no clustering key, and writes only statics */
	bool merge_attributes; /* an INSERT adds to the attributes that the row has */
	bool as_insert; /* an UPDATE gives its cells the times and the marker that an INSERT would */
	bool overrides; /* it wins, and is dated no earlier than what it replaces */
	bool in_cql;	/* messages speak of its clauses, and not of wide.batch() */
	const WideMergeRules *rules; /* or NULL; they must outlast the writer */
} WideWriteOptions;

/* The options of a wide.batch(), which reach the user's SQL in it but not that of triggers. */
typedef struct WideBatchScope
{
	WideWriteOptions options;
	int trigger_depth;
	struct WideBatchScope *outer;
} WideBatchScope;

/* Whoever enters a scope leaves it, on an error too. */
extern void wide_enter_batch(WideBatchScope *scope, WideWriteOptions options);
extern void wide_leave_batch(const WideBatchScope *scope);

/* The TTL for the rest of the transaction; undone with its subtransaction. */
extern void wide_set_transaction_ttl(int64 ttl);

/* Undoes or keeps that TTL as a (sub)transaction ends. */
extern void wide_transaction_ttl_at_end_of(int nest_level, bool commit);

/* The same options, but with that TTL if they have none. */
extern WideWriteOptions wide_with_transaction_ttl(WideWriteOptions options);

/* The options for a SQL statement that starts now. */
extern WideWriteOptions wide_write_options(void);

#endif /* WIDE_ROW_WRITE_OPTIONS_H */
