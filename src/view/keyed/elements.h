/*
 * elements.h
 *	  Running the set-returning calls in a view's key.
 */
#ifndef WIDE_VIEW_KEYED_ELEMENTS_H
#define WIDE_VIEW_KEYED_ELEMENTS_H

#include "nodes/execnodes.h"

typedef struct WideElements WideElements;

/*
 * Takes the set-returning calls out of a copy of some expressions, and leaves
 * parameters of the context in their places.  Lives in the current memory context.
 */
extern WideElements *wide_elements_begin(List **exprs, ExprContext *context);

/* Calls visit with the parameters set to each element in turn; just once if there is no call. */
extern void wide_for_each_element(WideElements *elements, void (*visit)(void *arg), void *arg);

#endif /* WIDE_VIEW_KEYED_ELEMENTS_H */
