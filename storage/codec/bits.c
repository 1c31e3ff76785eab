/*
 * bits.c
 *	  Bit vectors: a tag, and a bitmap only if the bits differ.
 */
#include "storage/codec/bits.h"

enum
{
	BITS_NONE,
	BITS_ALL,
	BITS_SOME
};

void
lsm_bits_put(LsmBuffer *out, const LsmBitSet *set, int nbits)
{
	if (set->count == 0 || set->count == nbits)
	{
		lsm_put_byte(out, set->count == 0 ? BITS_NONE : BITS_ALL);
		return;
	}
	lsm_put_byte(out, BITS_SOME);

	uint8_t *to = lsm_buffer_reserve(out, sizeof(set->words));

	for (size_t i = 0; i < LSM_BLOCK_ROWS / 64; i++)
		lsm_store64(to + i * 8, set->words[i]);
	out->len += ((size_t) nbits + 7) / 8;
}

void
lsm_bits_open(LsmBits *bits, LsmReader *in, int nbits)
{
	uint8_t tag = lsm_get_byte(in);

	bits->data = NULL;
	bits->count = tag == BITS_ALL ? nbits : 0;
	if (tag > BITS_SOME)
		in->failed = true;
	if (tag != BITS_SOME)
		return;

	LsmSlice bitmap = lsm_get_bytes(in, ((size_t) nbits + 7) / 8);

	if (in->failed)
		return;
	bits->data = bitmap.data;
	for (int i = 0; i < nbits; i += 64)
	{
		uint64_t word = lsm_load64(bitmap.data + i / 8);

		if (nbits - i < 64)
			word &= (UINT64_C(1) << (nbits - i)) - 1;
		bits->ranks[i / 64] = (uint16_t) bits->count;
		bits->count += lsm_popcount(word);
	}
}

bool
lsm_bits_within(const LsmBits *inner, const LsmBits *outer, int nbits)
{
	if (inner->count == 0 || outer->count == nbits)
		return true;
	if (inner->data == NULL || outer->data == NULL)
		return false;
	for (int i = 0; i < (nbits + 7) / 8; i++)
		if (inner->data[i] & ~outer->data[i])
			return false;
	return true;
}
