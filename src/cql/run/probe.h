/*
 * probe.h
 *	  The partition of an index's view that has the rows of a WHERE.
 */
#ifndef WIDE_CQL_RUN_PROBE_H
#define WIDE_CQL_RUN_PROBE_H

#include "src/cql/bind/where.h"

typedef struct CqlProbe
{
	Relation view; /* open; NULL if the table must be scanned */
	const AttrNumber *column_of;
	LsmSlice partition; /* has no data if no row can match */

	/*
	 * Its clustering keys are the table's whole keys byte for byte, less the field
	 * of the column that it is keyed by.  Not so in the views that 1.0.0 made.
	 */
	bool ordered;
	const CqlColumn *omitted; /* that column, if it is in the table's key */
} CqlProbe;

/*
 * For a filled WHERE that is not keyed, under the active snapshot.  lone_statics
 * tells whether a partition with statics but no rows counts, which no view has.
 */
extern CqlProbe cql_open_probe(const CqlWhere *where, bool lone_statics);

#endif /* WIDE_CQL_RUN_PROBE_H */
