/*
 * span.c
 *	  Half-open intervals of byte strings, in memcmp order.
 */
#include "postgres.h"

#include "src/range/span.h"

LsmSlice
wide_bytes_concat(LsmSlice a, LsmSlice b)
{
	uint8 *data = palloc(a.len + b.len);

	if (a.len > 0)
		memcpy(data, a.data, a.len);
	if (b.len > 0)
		memcpy(data + a.len, b.data, b.len);
	return (LsmSlice){data, a.len + b.len};
}

WideSpan
wide_span_of_prefix(LsmSlice prefix)
{
	size_t len = prefix.len;

	while (len > 0 && prefix.data[len - 1] == PG_UINT8_MAX)
		len--;
	if (len == 0)
		return (WideSpan){.lower = prefix};

	uint8 *next = memcpy(palloc(len), prefix.data, len);

	next[len - 1]++;
	return (WideSpan){prefix, {next, len}};
}

WideSpan
wide_span_under(LsmSlice prefix, WideSpan span)
{
	if (prefix.len == 0)
		return span;
	return (WideSpan){wide_bytes_concat(prefix, span.lower),
					  span.upper.data != NULL ? wide_bytes_concat(prefix, span.upper)
											  : wide_span_of_prefix(prefix).upper};
}

static bool
ends_before(WideSpan a, WideSpan b)
{
	return a.upper.data != NULL &&
		   (b.upper.data == NULL || wide_bytes_compare(a.upper, b.upper) < 0);
}

WideSpan
wide_span_intersect(WideSpan a, WideSpan b)
{
	return (WideSpan){wide_bytes_compare(a.lower, b.lower) > 0 ? a.lower : b.lower,
					  ends_before(a, b) ? a.upper : b.upper};
}

static int
compare_lower(const void *a, const void *b)
{
	return wide_bytes_compare(((const WideSpan *) a)->lower, ((const WideSpan *) b)->lower);
}

int
wide_spans_coalesce(WideSpan *spans, int count)
{
	int last = 0;

	if (count < 2)
		return count;
	qsort(spans, count, sizeof(WideSpan), compare_lower);
	for (int i = 1; i < count; i++)
	{
		if (spans[last].upper.data != NULL &&
			wide_bytes_compare(spans[last].upper, spans[i].lower) < 0)
			spans[++last] = spans[i];
		else if (ends_before(spans[last], spans[i]))
			spans[last].upper = spans[i].upper;
	}
	return last + 1;
}
