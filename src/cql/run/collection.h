/*
 * collection.h
 *	  A column's elements with their write times, and the two cells that store them.
 */
#ifndef WIDE_CQL_RUN_COLLECTION_H
#define WIDE_CQL_RUN_COLLECTION_H

#include "src/cql/bind/table.h"
#include "src/row/merge_rules.h"

typedef struct CqlElement
{
	const CqlValue *key;
	const CqlValue *value; /* NULL once it is removed */
	LsmCell stamp;
	int serial; /* a later write has a greater one */
} CqlElement;

typedef struct CqlCollection
{
	const CqlColumn *column;
	const CqlType *type;
	const CqlType *key_type;
	WideElementMerge *merge;
	LsmCell floor; /* absent if it was never cleared */
	List *elements;
	int nmade;
	int nloaded; /* those with a lower serial were stored */
} CqlCollection;

extern CqlCollection cql_empty_collection(const CqlColumn *column, WideElementMerge *merge);

/* From the merge's cell and history, and back into them. */
extern CqlCollection cql_load_collection(const CqlColumn *column, WideElementMerge *merge);
extern void cql_store_collection(const CqlCollection *collection);

/* These number what they make, but do not add it.  The nulls of a value are no elements. */
extern CqlElement *cql_new_element(CqlCollection *collection, const CqlValue *key,
								   const CqlValue *value, LsmCell stamp);
extern List *cql_elements_of(CqlCollection *collection, const CqlValue *value, LsmCell stamp);

extern void cql_forget_removed(CqlCollection *collection);
extern const CqlValue *cql_collection_value(const CqlCollection *collection);

#endif /* WIDE_CQL_RUN_COLLECTION_H */
