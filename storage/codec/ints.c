/*
 * ints.c
 *	  Vectors of integers.
 *
 *	  vector := (nothing, if the count is 0)
 *			  | packed values
 *			  | SEGMENTED, varint nsegments, packed starts, packed firsts, packed steps
 *	  packed := byte width, zigzag base, [varint scale, fields of width bits]
 *
 * A segment has its first value whole and a step to each of the others.  So
 * segments give delta coding, and with steps of zero run-length coding too.
 */
#include "storage/codec/ints.h"

#define SEGMENTED 0xff

/* A field must lie within one unaligned word, so wider ones take all 64 bits. */
#define MAX_UNALIGNED_WIDTH 56

/* Bounds the steps that are added up to reach a value. */
#define MAX_SEGMENT 64

/* ---- Writing ---- */

/* Divides its multiples, and tells them from other numbers, by one multiplication. */
typedef struct Divisor
{
	uint64_t value;
	uint64_t inverse; /* of its odd part, modulo 2^64 */
	uint64_t max_quotient;
	int twos;
} Divisor;

typedef struct Packing
{
	const uint64_t *values;
	int count;
	int width;
	uint64_t base;
	Divisor scale;
} Packing;

typedef struct Segments
{
	Packing starts;
	Packing firsts;
	Packing steps;
	uint64_t start_values[LSM_MAX_INTS];
	uint64_t first_values[LSM_MAX_INTS];
	uint64_t step_values[LSM_MAX_INTS];
} Segments;

static Divisor
make_divisor(uint64_t value)
{
	int twos = __builtin_ctzll(value);
	uint64_t odd = value >> twos;
	uint64_t inverse = odd;

	/* Newton's method: three bits are right at first, and each round doubles them. */
	for (int i = 0; i < 5; i++)
		inverse *= 2 - odd * inverse;
	return (Divisor){value, inverse, UINT64_MAX / value, twos};
}

/* Above max_quotient unless the number is a multiple. */
static inline uint64_t
divide(uint64_t number, const Divisor *divisor)
{
	uint64_t product = number * divisor->inverse;

	return (product >> divisor->twos) | (product << (-divisor->twos & 63));
}

static uint64_t
gcd(uint64_t a, uint64_t b)
{
	while (b != 0)
	{
		uint64_t rest = a % b;

		a = b;
		b = rest;
	}
	return a;
}

static Packing
plan_packing(const uint64_t *values, int count)
{
	int64_t min = count > 0 ? (int64_t) values[0] : 0;
	int64_t max = min;

	for (int i = 1; i < count; i++)
	{
		min = LSM_MIN(min, (int64_t) values[i]);
		max = LSM_MAX(max, (int64_t) values[i]);
	}

	Packing packing = {.values = values, .count = count, .base = (uint64_t) min};
	uint64_t range = (uint64_t) max - (uint64_t) min;

	if (range == 0)
		return packing;

	Divisor scale = make_divisor(range);

	for (int i = 0; i < count && scale.value > 1; i++)
		if (divide(values[i] - packing.base, &scale) > scale.max_quotient)
			scale = make_divisor(gcd(scale.value, values[i] - packing.base));
	packing.scale = scale;
	packing.width = 64 - __builtin_clzll(divide(range, &scale));
	if (packing.width > MAX_UNALIGNED_WIDTH)
		packing.width = 64;
	return packing;
}

/* In bits, with a guess at the header's. */
static int
packing_cost(const Packing *packing)
{
	return packing->count * packing->width + 32;
}

static void
put_packed(LsmBuffer *out, const Packing *packing)
{
	lsm_put_byte(out, (uint8_t) packing->width);
	lsm_put_varint(out, lsm_zigzag((int64_t) packing->base));
	if (packing->width == 0)
		return;
	lsm_put_varint(out, packing->scale.value);

	const Packing plan = *packing;
	size_t len = ((size_t) plan.count * (size_t) plan.width + 7) / 8;
	uint8_t *to = lsm_buffer_reserve(out, len + 8);
	uint64_t pending = 0;
	int npending = 0;

	for (int i = 0; i < plan.count; i++)
	{
		pending |= divide(plan.values[i] - plan.base, &plan.scale) << npending;
		npending += plan.width;
		lsm_store64(to, pending);
		to += npending / 8;
		pending = npending == 64 ? 0 : pending >> (npending & ~7);
		npending %= 8;
	}
	out->len += len;
}

static inline bool
is_jump(const LsmBitSet *jumps, int i)
{
	return jumps != NULL && lsm_bitset_has(jumps, (unsigned) i);
}

static bool
has_one_step(const uint64_t *values, int count, const LsmBitSet *jumps)
{
	int first = 0;

	for (int i = 1; i < count; i++)
	{
		if (is_jump(jumps, i))
			continue;
		if (first == 0)
			first = i;
		else if (values[i] - values[i - 1] != values[first] - values[first - 1])
			return false;
	}
	return true;
}

/* Returns the cost. */
static int
plan_segments(Segments *plan, int nsegments, int nsteps)
{
	plan->starts = plan_packing(plan->start_values, nsegments);
	plan->firsts = plan_packing(plan->first_values, nsegments);
	plan->steps = plan_packing(plan->step_values, nsteps);
	return packing_cost(&plan->starts) + packing_cost(&plan->firsts) + packing_cost(&plan->steps);
}

static int
plan_deltas(Segments *plan, const uint64_t *values, int count, const LsmBitSet *jumps)
{
	int longest = has_one_step(values, count, jumps) ? count : MAX_SEGMENT;
	int nsegments = 0;
	int nsteps = 0;

	for (int i = 0; i < count;)
	{
		int end = LSM_MIN(count, i + longest);

		plan->start_values[nsegments] = (uint64_t) i;
		plan->first_values[nsegments++] = values[i];
		for (i++; i < end && !is_jump(jumps, i); i++)
			plan->step_values[nsteps++] = values[i] - values[i - 1];
	}
	return plan_segments(plan, nsegments, nsteps);
}

static int
plan_repeats(Segments *plan, const uint64_t *values, int count)
{
	int nsegments = 0;

	for (int i = 0; i < count; i++)
		if (i == 0 || values[i] != values[i - 1])
		{
			plan->start_values[nsegments] = (uint64_t) i;
			plan->first_values[nsegments++] = values[i];
		}

	/* No steps at all pack just as steps of zero do. */
	return plan_segments(plan, nsegments, 0);
}

static void
put_segments(LsmBuffer *out, const Segments *plan)
{
	lsm_put_byte(out, SEGMENTED);
	lsm_put_varint(out, (uint64_t) plan->starts.count);
	put_packed(out, &plan->starts);
	put_packed(out, &plan->firsts);
	put_packed(out, &plan->steps);
}

void
lsm_ints_put(LsmBuffer *out, const uint64_t *values, int count, const LsmBitSet *jumps)
{
	if (count == 0)
		return;
	if (memcmp(values, values + 1, (size_t) (count - 1) * sizeof(*values)) == 0)
	{
		put_packed(out, &(Packing){.base = values[0]});
		return;
	}

	int changes = 0;

	for (int i = 1; i < count; i++)
		changes += values[i] != values[i - 1];

	/* Segments are slower to search, so they must save an eighth. */
	Packing flat = plan_packing(values, count);
	int to_beat = packing_cost(&flat) * 7 / 8;
	Segments plan;
	int repeats = changes < count / 2 ? plan_repeats(&plan, values, count) : to_beat;

	if (plan_deltas(&plan, values, count, jumps) < LSM_MIN(to_beat, repeats))
		put_segments(out, &plan);
	else if (repeats < to_beat)
	{
		plan_repeats(&plan, values, count);
		put_segments(out, &plan);
	}
	else
		put_packed(out, &flat);
}

/* ---- Reading ---- */

static void
open_packed(LsmPacked *packed, LsmReader *in, uint8_t width, int count)
{
	if (width > MAX_UNALIGNED_WIDTH && width != 64)
	{
		in->failed = true;
		width = 0;
	}
	packed->width = width;
	packed->mask = width == 64 ? UINT64_MAX : (UINT64_C(1) << width) - 1;
	packed->base = (uint64_t) lsm_unzigzag(lsm_get_varint(in));
	packed->scale = width > 0 ? lsm_get_varint(in) : 0;
	packed->data = lsm_get_bytes(in, ((size_t) count * width + 7) / 8).data;
}

static void
enter_segment(LsmInts *ints, int segment)
{
	ints->segment = segment;
	ints->start = ints->at = (int) lsm_packed_get(&ints->starts, segment);
	ints->end = segment + 1 < ints->nsegments ? (int) lsm_packed_get(&ints->starts, segment + 1)
											  : ints->count;
	ints->value = lsm_packed_get(&ints->firsts, segment);
}

static bool
starts_ascend(const LsmInts *ints)
{
	uint64_t next = (uint64_t) ints->count;

	for (int i = ints->nsegments - 1; i >= 0; i--)
	{
		uint64_t start = lsm_packed_get(&ints->starts, i);

		if (start >= next)
			return false;
		next = start;
	}
	return next == 0;
}

void
lsm_ints_open(LsmInts *ints, LsmReader *in, int count)
{
	ints->count = count;
	ints->nsegments = 0;
	if (count == 0)
	{
		ints->packed = (LsmPacked){.data = in->at};
		return;
	}

	uint8_t width = lsm_get_byte(in);

	if (width != SEGMENTED)
	{
		open_packed(&ints->packed, in, width, count);
		return;
	}

	uint64_t nsegments = lsm_get_varint(in);

	if (nsegments == 0 || nsegments > (uint64_t) count)
	{
		in->failed = true;
		return;
	}
	ints->nsegments = (int) nsegments;
	open_packed(&ints->starts, in, lsm_get_byte(in), ints->nsegments);
	open_packed(&ints->firsts, in, lsm_get_byte(in), ints->nsegments);
	open_packed(&ints->packed, in, lsm_get_byte(in), count - ints->nsegments);
	if (in->failed || !starts_ascend(ints))
		in->failed = true;
	else
		enter_segment(ints, 0);
}

static int
find_segment(const LsmInts *ints, int i)
{
	int low = 1;
	int high = ints->nsegments;

	while (low < high)
	{
		int middle = low + (high - low) / 2;

		if (lsm_packed_get(&ints->starts, middle) > (uint64_t) i)
			high = middle;
		else
			low = middle + 1;
	}
	return low - 1;
}

/* Of the steps that lead from value "from" to value "to" of the current segment. */
static uint64_t
sum_steps(const LsmInts *ints, int from, int to)
{
	const LsmPacked *steps = &ints->packed;
	uint64_t sum = 0;

	if (steps->width > 0)
	{
		size_t bit = (size_t) (from - ints->segment) * steps->width;

		for (int i = from; i < to; i++, bit += steps->width)
			sum += (lsm_load64(steps->data + bit / 8) >> (bit % 8)) & steps->mask;
	}
	return steps->base * (uint64_t) (to - from) + steps->scale * sum;
}

uint64_t
lsm_ints_seek(LsmInts *ints, int i)
{
	if (i == ints->end)
		enter_segment(ints, ints->segment + 1);
	else if (i < ints->start || i > ints->end)
		enter_segment(ints, find_segment(ints, i));

	if (i >= ints->at)
		ints->value += sum_steps(ints, ints->at, i);
	else
		ints->value -= sum_steps(ints, i, ints->at);
	ints->at = i;
	return ints->value;
}

static int
search_packed(const LsmPacked *packed, int count, int64_t value)
{
	int low = 0;

	while (low < count)
	{
		int middle = low + (count - low) / 2;

		if ((int64_t) lsm_packed_get(packed, middle) >= value)
			count = middle;
		else
			low = middle + 1;
	}
	return low;
}

/* The segments' first values can be had without adding up steps, so they are searched first. */
int
lsm_ints_search(LsmInts *ints, int64_t value)
{
	if (ints->nsegments == 0)
		return search_packed(&ints->packed, ints->count, value);

	int segment = search_packed(&ints->firsts, ints->nsegments, value);

	if (segment == 0)
		return 0;
	enter_segment(ints, segment - 1);

	int low = ints->start + 1;
	int high = ints->end;

	while (low < high)
	{
		/* Steps that are all alike are not added up one by one. */
		int next = ints->packed.width == 0 ? low + (high - low) / 2 : low;

		if ((int64_t) lsm_ints_get(ints, next) >= value)
			high = next;
		else
			low = next + 1;
	}
	return low;
}
