/*
 * spec.h
 *	  What a plan tells the executor about a scan.
 *
 * The fixed part is plain data in a bytea Const, so that plans can be copied and
 * sent to workers, and yet a statement starts without decoding anything.
 */
#ifndef WIDE_RANGE_SPEC_H
#define WIDE_RANGE_SPEC_H

#include "nodes/plannodes.h"

typedef enum WideTermKind
{
	WIDE_TERM_AND,
	WIDE_TERM_OR,
	WIDE_TERM_COMPARE, /* key < value, and so on */
	WIDE_TERM_ANY,	   /* key = ANY (value) */
	WIDE_TERM_LIKE,
	WIDE_TERM_STARTS_WITH
} WideTermKind;

/* The conditions on a key are a tree of terms, laid out parents first. */
typedef struct WideTerm
{
	WideTermKind kind;
	int nchildren; /* of AND and OR; any other term takes the next value */
	int key;	   /* index of the key column */
	int strategy;  /* of a comparison, as in a btree */
	Oid type;	   /* of the value, or of its elements */
} WideTerm;

typedef enum WidePartitionOrder
{
	WIDE_BY_TOKEN,
	WIDE_BY_VALUE,
	WIDE_BY_VALUE_DESC,
	WIDE_MERGED /* the partitions' rows are interleaved in clustering order */
} WidePartitionOrder;

typedef struct WideOrder
{
	bool promised; /* the plan relies on it */
	bool reverse;  /* within a partition */
	WidePartitionOrder partitions;
	int first; /* for EXPLAIN: the plan sorts by the key columns from here up to end */
	int end;
} WideOrder;

/* What a scan has to do with the ctids that queries see. */
typedef enum WideCtidUse
{
	WIDE_CTID_UNREAD,
	WIDE_CTID_READ,
	WIDE_CTID_EQUAL, /* they find its rows too: its one value is a tid, */
	WIDE_CTID_ANY	 /* or an array of them */
} WideCtidUse;

/* A function that cuts a key column's values into ranges. */
typedef enum WideBucketKind
{
	WIDE_BUCKET_NONE,
	WIDE_BUCKET_STEADY,
	WIDE_BUCKET_LOCAL /* it does so only between changes of the session's clocks */
} WideBucketKind;

typedef struct WideScanSpec
{
	int32 vl_len_;
	Oid view;	/* read in place of the table, or InvalidOid */
	bool keyed; /* the terms bind the partition key; otherwise they are on the token */
	WideOrder order;
	CmdType command; /* CMD_UPDATE or CMD_DELETE on their target, else CMD_SELECT */
	bool joined;
	bool whole_partitions; /* a DELETE that takes the statics too */
	bool row_ids;		   /* FOR UPDATE or FOR SHARE will ask for rows again */
	WideCtidUse ctid;
	int distinct_keys;	   /* if not 0, one row is given for each value of so many key columns */
	int group_keys;		   /* if not 0, aggregates are of rows that share so many, */
	WideBucketKind bucket; /* and a bucket of the next */
	int nterms;
	WideTerm terms[FLEXIBLE_ARRAY_MEMBER];
} WideScanSpec;

/* The slots of ForeignScan.fdw_private. */
typedef enum WidePrivateSlot
{
	WIDE_PRIVATE_SPEC,
	WIDE_PRIVATE_COLUMNS,		  /* attnums that the query reads */
	WIDE_PRIVATE_RECHECK_COLUMNS, /* those that the pushed-down conditions read */
	WIDE_PRIVATE_REFUSAL		  /* the guard's message, detail and hint, or NIL */
} WidePrivateSlot;

/* The slots of ForeignScan.fdw_exprs, each a list. */
typedef enum WideExprSlot
{
	WIDE_EXPRS_VALUES, /* of the terms, in their order */
	WIDE_EXPRS_PARTITION_QUALS,
	WIDE_EXPRS_CLUSTERING_QUALS,
	WIDE_EXPRS_ARGUMENTS, /* of the aggregates; NULL for count(*) */
	WIDE_EXPRS_GROUPS	  /* of the GROUP BY, with the bucket first */
} WideExprSlot;

static inline const WideScanSpec *
wide_plan_spec(const ForeignScan *plan)
{
	const Const *spec = list_nth(plan->fdw_private, WIDE_PRIVATE_SPEC);

	return (const WideScanSpec *) DatumGetPointer(spec->constvalue);
}

static inline List *
wide_plan_private(const ForeignScan *plan, WidePrivateSlot slot)
{
	return list_nth(plan->fdw_private, slot);
}

static inline List *
wide_plan_exprs(const ForeignScan *plan, WideExprSlot slot)
{
	return list_nth(plan->fdw_exprs, slot);
}

#endif /* WIDE_RANGE_SPEC_H */
