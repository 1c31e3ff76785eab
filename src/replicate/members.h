/*
 * members.h
 *	  Stores as the members of publications and subscriptions.
 */
#ifndef WIDE_REPLICATE_MEMBERS_H
#define WIDE_REPLICATE_MEMBERS_H

#include "nodes/pg_list.h"

/* Makes the PublicationObjSpecs of a statement name stores where they name wide tables. */
extern void wide_name_stores(List *objects);

/* Gives a table's new store the places of its former one, which is about to be dropped. */
extern void wide_pass_membership(Oid former, Oid store_relid);

#endif /* WIDE_REPLICATE_MEMBERS_H */
