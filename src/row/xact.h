/*
 * xact.h
 *	  What the store's modules do when a transaction ends.
 */
#ifndef WIDE_ROW_XACT_H
#define WIDE_ROW_XACT_H

extern void wide_register_xact_callbacks(void);

#endif /* WIDE_ROW_XACT_H */
