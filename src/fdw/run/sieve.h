/*
 * sieve.h
 *	  Applying a scan's filters to slabs, before any tuple is made.
 */
#ifndef WIDE_FDW_RUN_SIEVE_H
#define WIDE_FDW_RUN_SIEVE_H

#include "nodes/execnodes.h"

#include "src/row/slab.h"

typedef struct WideSieve
{
	WideSlab slab;
	LsmMask passed; /* of the slab's rows */
	bool complete;	/* it has every filter */

	List *meshes;
	ExprContext *econtext; /* in which their values last until they are set again */
	LsmDemand *demands;
} WideSieve;

/* Takes what it can of a node's filters.  It lives in the query's memory context. */
extern WideSieve *wide_sieve_create(ScanState *node);

/* Computes what the filters compare with, and has a reader skip blocks by that. */
extern void wide_sieve_set(WideSieve *sieve, WideReader *reader);

/* Takes the slab after a reader's last row and sifts it.  False if there is none. */
extern bool wide_sieve_take(WideSieve *sieve, WideReader *reader, const TupleTableSlot *row);

#endif /* WIDE_FDW_RUN_SIEVE_H */
