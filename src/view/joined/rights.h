/*
 * rights.h
 *	  Working on a copy with its owner's rights.
 */
#ifndef WIDE_VIEW_JOINED_RIGHTS_H
#define WIDE_VIEW_JOINED_RIGHTS_H

#include "src/catalog/owner.h"
#include "src/view/joined/statements.h"

/* Fails unless that role may read every row of the tables.  End with wide_leave_owner(). */
extern WideSavedRole wide_become_copy_owner(const WideCopyStatements *statements);

#endif /* WIDE_VIEW_JOINED_RIGHTS_H */
