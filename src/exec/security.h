/*
 * security.h
 *	  Keeping a write from rows that its policies and views hide.
 */
#ifndef WIDE_EXEC_SECURITY_H
#define WIDE_EXEC_SECURITY_H

#include "src/exec/modifier.h"

typedef struct WideSecurity WideSecurity;

/* Lives in the current memory context.  NULL if nothing can be hidden from the statement. */
extern WideSecurity *wide_security_begin(const WideWriteStatement *statement, WideWriter *writer);

/*
 * Locks what a row would meet: its partition's statics, and if it overwrites, the
 * row that has its key.  Fails with 42501 if the statement may not see them.
 */
extern void wide_security_check_insert(WideSecurity *security, TupleTableSlot *slot,
									   bool overwrites);

/* The same for a row that an UPDATE may take from under a key to another partition. */
extern void wide_security_check_move(WideSecurity *security, WideKey from, TupleTableSlot *slot);

#endif /* WIDE_EXEC_SECURITY_H */
