/*
 * murmur3.h
 *	  The hash of Cassandra's Murmur3Partitioner.
 */
#ifndef WIDE_TYPES_MURMUR3_H
#define WIDE_TYPES_MURMUR3_H

/* The token of a partition key, serialized as Cassandra does. */
extern int64 wide_murmur3_token(const uint8 *data, Size len);

#endif /* WIDE_TYPES_MURMUR3_H */
