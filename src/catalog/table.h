/*
 * table.h
 *	  What the options and columns of a wide table mean, parsed once and cached.
 */
#ifndef WIDE_CATALOG_TABLE_H
#define WIDE_CATALOG_TABLE_H

#include "utils/rel.h"

#include "src/catalog/feed_link.h"
#include "src/catalog/link.h"
#include "src/types/cell.h"
#include "src/types/key.h"

typedef struct WideColumn
{
	bool dropped;
	int key_index; /* into WideTable.keys, or -1 */
	bool is_static;
	bool constrained; /* generated, or held by its domain, a constraint, a bound or a generated
						 column */
	WideCellType type;
	bool filled;	 /* ALTER added it, and gave the rows of that time a value */
	LsmCell missing; /* that value, if it was the same for all; else LSM_CELL_ABSENT */
} WideColumn;

/* Whether a stored row with no cell for the column has its missing value, and not NULL. */
static inline bool
wide_column_may_be_missing(const WideColumn *column)
{
	return column->missing.kind != LSM_CELL_ABSENT && !column->is_static;
}

typedef struct WideTable
{
	Oid relid;
	Oid store_relid; /* InvalidOid while a restore has not brought it yet */
	int natts;
	WideColumn *columns; /* by attnum - 1 */
	int npartition;
	int nkeys;
	WideKeyColumn *keys; /* the partition key, then the clustering key */
	LsmShape shape;
	bool has_statics;
	bool constrained_statics;
	bool statics_bind_rows; /* one expression reads both a static and what differs by row */
	bool is_view;
	List *feeds;		   /* the OIDs of their hidden tables */
	WideFeedOptions feed;  /* if it is such a table itself */
	bool strict;		   /* an INSERT needs a key that has no row */
	int64 default_ttl;	   /* microseconds; 0 for none */
	AttrNumber ttl_column; /* or InvalidAttrNumber */
	Oid ttl_type;		   /* of that column, seen through domains */
	bool ttl_ignore_ancient;
	bool has_filled;
	int nmissing;			  /* columns that may be missing */
	TransactionId altered_by; /* no earlier than the one that added the last column */
	AttrNumber attributes_column;
	bool allow_filtering;
	bool allow_joins;
} WideTable;

extern bool wide_is_wide(Oid relid);

/*
 * The description of an open wide table; any other relation is 42809.  It is
 * good until the end of the transaction, or of a procedure's step.
 */
extern const WideTable *wide_table(Relation rel);

#endif /* WIDE_CATALOG_TABLE_H */
