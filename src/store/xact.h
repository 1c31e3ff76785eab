/*
 * xact.h
 *	  What the store's modules do when a transaction ends.
 */
#ifndef WIDE_STORE_XACT_H
#define WIDE_STORE_XACT_H

extern void wide_register_xact_callbacks(void);

#endif /* WIDE_STORE_XACT_H */
