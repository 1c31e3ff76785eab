/*
 * field_numeric.c
 *	  Key fields and tokens of numeric.
 *
 * A field is a byte for the class of the number.  For one that is finite and not
 * zero there follow, all inverted if it is negative:
 *
 *	weight	2 bytes, the sign bit flipped: the power of 10000 of the first digit
 *	digits	2 bytes each, in base 10000, plus 256 so that none starts with 00
 *	00
 *
 * The scale is not in it, so 2.5 and 2.50 are one key.  Numbers are taken apart
 * and put together through their binary send format, which is public.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/fmgrprotos.h"

#include "src/compat.h"
#include "src/types/field.h"

#define BASE 10000
#define BASE_DIGITS 4
#define DIGIT_BIAS 256
#define WEIGHT_BIAS 0x8000
#define MAX_SCALE 0x3FFF

typedef enum NumberClass
{
	MINUS_INFINITY,
	NEGATIVE,
	ZERO,
	POSITIVE,
	PLUS_INFINITY,
	NOT_A_NUMBER
} NumberClass;

/* The sign word of the send format. */
static const uint16 sign_words[] = {
	[MINUS_INFINITY] = 0xF000, [NEGATIVE] = 0x4000,		[ZERO] = 0, [POSITIVE] = 0,
	[PLUS_INFINITY] = 0xD000,  [NOT_A_NUMBER] = 0xC000,
};

/* The send format, in host byte order.  The first and last digits are not zero. */
typedef struct Number
{
	uint16 ndigits;
	int16 weight;
	uint16 sign;
	uint16 scale;
	uint16 digits[FLEXIBLE_ARRAY_MEMBER];
} Number;

static void
swap_words(void *words, Size size)
{
	uint16 *word = words;

	for (Size i = 0; i < size / sizeof(uint16); i++)
		word[i] = pg_ntoh16(word[i]);
}

static Number *
take_apart(Datum value)
{
	bytea *sent = DatumGetByteaP(DirectFunctionCall1(numeric_send, value));
	Size size = VARSIZE(sent) - VARHDRSZ;

	swap_words(VARDATA(sent), size);
	return memmove(sent, VARDATA(sent), size);
}

static Datum
put_together(Number *number)
{
	int size = (int) (sizeof(Number) + number->ndigits * sizeof(uint16));
	StringInfoData sent = {.data = (char *) number, .len = size};

	swap_words(number, size);
	return DirectFunctionCall3(numeric_recv, PointerGetDatum(&sent), ObjectIdGetDatum(InvalidOid),
							   Int32GetDatum(-1));
}

static NumberClass
class_of(const Number *number)
{
	if (number->sign == sign_words[POSITIVE])
		return number->ndigits > 0 ? POSITIVE : ZERO;
	if (number->sign == sign_words[NEGATIVE])
		return NEGATIVE;
	if (number->sign == sign_words[NOT_A_NUMBER])
		return NOT_A_NUMBER;
	return number->sign == sign_words[PLUS_INFINITY] ? PLUS_INFINITY : MINUS_INFINITY;
}

static bool
is_finite(const Number *number)
{
	return number->sign == sign_words[POSITIVE] || number->sign == sign_words[NEGATIVE];
}

/* The fewest decimal places that show the number exactly. */
static int
least_scale(const Number *number)
{
	int scale = (number->ndigits - 1 - number->weight) * BASE_DIGITS;

	if (number->ndigits == 0 || scale <= 0)
		return 0;
	for (int last = number->digits[number->ndigits - 1]; last > 0 && last % 10 == 0; last /= 10)
		scale--;
	return scale;
}

/* ---- Fields ---- */

static void
append_numeric(StringInfo key, Datum value)
{
	Number *number = take_apart(value);
	NumberClass kind = class_of(number);

	wide_field_put(key, kind, 1);
	if (kind == POSITIVE || kind == NEGATIVE)
	{
		int start = key->len;

		wide_field_put(key, number->weight + WEIGHT_BIAS, 2);
		for (int i = 0; i < number->ndigits; i++)
			wide_field_put(key, number->digits[i] + DIGIT_BIAS, 2);
		wide_field_put(key, 0, 1);
		if (kind == NEGATIVE)
			wide_field_invert(key, start);
	}
	pfree(number);
}

/* Checks a field and fills in number, whose digits are kept only with_digits. */
static void
parse_numeric(WideFieldReader *reader, Number *number, bool with_digits)
{
	uint64 kind = wide_field_get(reader, 1);

	if (kind >= lengthof(sign_words))
		wide_field_corrupt();
	*number = (Number){.sign = sign_words[kind]};
	if (kind != POSITIVE && kind != NEGATIVE)
		return;

	if (kind == NEGATIVE)
		reader->invert = ~reader->invert;
	number->weight = (int16) (wide_field_get(reader, 2) - WEIGHT_BIAS);
	for (uint64 high; (high = wide_field_get(reader, 1)) != 0; number->ndigits++)
	{
		uint64 digit = (high << 8 | wide_field_get(reader, 1)) - DIGIT_BIAS;

		if (digit >= BASE || number->ndigits == PG_UINT16_MAX)
			wide_field_corrupt();
		if (with_digits)
			number->digits[number->ndigits] = digit;
	}
}

static void
skip_numeric(WideFieldReader *reader)
{
	Number number;

	parse_numeric(reader, &number, false);
}

static Datum
read_numeric(WideFieldReader *reader)
{
	Number *number = palloc(sizeof(Number) + (reader->end - reader->at));

	parse_numeric(reader, number, true);

	int scale = least_scale(number);

	if (scale > MAX_SCALE)
		wide_field_corrupt();
	number->scale = scale;

	Datum value = put_together(number);

	pfree(number);
	return value;
}

static bool
numeric_is_lossy(Datum value)
{
	Number *number = take_apart(value);
	bool lossy = is_finite(number) && number->scale != least_scale(number);

	pfree(number);
	return lossy;
}

/* ---- Tokens ---- */

/* A whole number in two's complement, least significant limb first. */
typedef struct BigInteger
{
	int nlimbs;
	uint32 *limbs;
} BigInteger;

static void
multiply_and_add(BigInteger *big, uint32 factor, uint32 addend)
{
	uint64 carry = addend;

	for (int i = 0; i < big->nlimbs; i++)
	{
		carry += (uint64) big->limbs[i] * factor;
		big->limbs[i] = (uint32) carry;
		carry >>= 32;
	}
	if (carry != 0)
		big->limbs[big->nlimbs++] = (uint32) carry;
}

/* A finite number times 10 to its least scale. */
static BigInteger
unscaled(const Number *number)
{
	int places = (number->weight + 1) * BASE_DIGITS + least_scale(number);
	BigInteger big = {.limbs = palloc0((places / 9 + 2) * sizeof(uint32))};

	for (int i = 0; places > 0; i++, places -= BASE_DIGITS)
	{
		uint32 digit = i < number->ndigits ? number->digits[i] : 0;
		uint32 factor = BASE;

		for (int unused = BASE_DIGITS - places; unused > 0; unused--)
		{
			digit /= 10;
			factor /= 10;
		}
		multiply_and_add(&big, factor, digit);
		CHECK_FOR_INTERRUPTS();
	}

	big.nlimbs++; /* for the sign */
	if (class_of(number) == NEGATIVE)
	{
		for (int i = 0; i < big.nlimbs; i++)
			big.limbs[i] = ~big.limbs[i];
		multiply_and_add(&big, 1, 1);
	}
	return big;
}

static int8
byte_at(const BigInteger *big, int position)
{
	return (int8) (big->limbs[position / 4] >> (8 * (position % 4)));
}

/* A varint: big-endian, without leading bytes that only repeat the sign. */
static void
put_unscaled(StringInfo out, const Number *number)
{
	BigInteger big = unscaled(number);
	int top = 4 * big.nlimbs - 1;

	while (top > 0 && byte_at(&big, top) == (byte_at(&big, top - 1) < 0 ? -1 : 0))
		top--;
	for (; top >= 0; top--)
		wide_field_put(out, (uint8) byte_at(&big, top), 1);
	pfree(big.limbs);
}

/* Cassandra has no infinite decimals and no NaN, so any bytes do for those. */
static void
serialize_number(StringInfo out, Datum value, bool with_scale)
{
	Number *number = take_apart(value);

	if (!is_finite(number))
		wide_field_put(out, number->sign, 2);
	else
	{
		if (with_scale)
			wide_field_put(out, least_scale(number), 4);
		put_unscaled(out, number);
	}
	pfree(number);
}

static void
serialize_decimal(StringInfo out, Datum value)
{
	serialize_number(out, value, true);
}

static void
serialize_varint(StringInfo out, Datum value)
{
	serialize_number(out, value, false);
}

const WideKeyType wide_decimal_key = {
	.append = append_numeric,
	.read = read_numeric,
	.serialize = serialize_decimal,
	.skip = skip_numeric,
	.is_lossy = numeric_is_lossy,
};
const WideKeyType wide_varint_key = {
	.append = append_numeric,
	.read = read_numeric,
	.serialize = serialize_varint,
	.skip = skip_numeric,
	.is_lossy = numeric_is_lossy,
};
