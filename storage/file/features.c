/*
 * features.c
 *	  Feature bits and tagged fields as bytes.
 *
 *	features:	required bits, ignorable bits, a name for each required bit, lowest first
 *	fields:		(tag, value) for each, then 0
 *
 * Bits and tags are varints.  Names and values are slices, so a reader can skip
 * a value of any shape; those of today hold one varint.  The names are for the
 * error message of a release that is older than the feature.
 */
#include "storage/file/features.h"

#define BIT(number) (UINT64_C(1) << (number))

typedef struct Feature
{
	const char *name; /* NULL if we know no such feature */
	bool required;
} Feature;

#define DESCRIBE(constant, bit, required, name) [bit] = {name, required},

static const Feature known[LSM_MAX_FEATURES + 1] = {LSM_FEATURES(DESCRIBE)[LSM_MAX_FEATURES] = {0}};

void
lsm_features_add(LsmFeatures *features, LsmFeature feature)
{
	if (known[feature].required)
		features->required |= BIT(feature);
	else
		features->ignorable |= BIT(feature);
}

void
lsm_features_encode(LsmFeatures features, LsmBuffer *body)
{
	lsm_put_varint(body, features.required);
	lsm_put_varint(body, features.ignorable);
	for (int bit = 0; bit < LSM_MAX_FEATURES; bit++)
	{
		const char *name = known[bit].name != NULL ? known[bit].name : "";

		if (features.required & BIT(bit))
			lsm_put_slice(body, lsm_slice((const uint8_t *) name, strlen(name)));
	}
}

static LsmUnknownFeature
unknown_feature(int bit, LsmSlice name)
{
	LsmUnknownFeature unknown = {.bit = bit};

	for (size_t i = 0; i < LSM_MIN(name.len, sizeof(unknown.name) - 1); i++)
		unknown.name[i] = (char) (name.data[i] >= ' ' && name.data[i] <= '~' ? name.data[i] : '?');
	return unknown;
}

bool
lsm_features_decode(LsmReader *reader, LsmFeatures *features, LsmUnknownFeature *unknown)
{
	features->required = lsm_get_varint(reader);
	features->ignorable = lsm_get_varint(reader);
	for (int bit = 0; bit < LSM_MAX_FEATURES; bit++)
	{
		if (known[bit].name == NULL)
			features->ignorable &= ~BIT(bit);
		if (!(features->required & BIT(bit)))
			continue;

		LsmSlice name = lsm_get_slice(reader);

		if (known[bit].name == NULL && !reader->failed)
		{
			*unknown = unknown_feature(bit, name);
			return false;
		}
	}
	return true;
}

static uint64_t
value_of(const LsmField *field, const void *owner)
{
	uint64_t value;

	memcpy(&value, (const uint8_t *) owner + field->offset, sizeof(value));
	return value;
}

void
lsm_fields_add_features(const LsmField *fields, const void *owner, LsmFeatures *features)
{
	for (const LsmField *field = fields; field->tag != 0; field++)
		if (value_of(field, owner) != 0)
			lsm_features_add(features, field->feature);
}

void
lsm_fields_encode(const LsmField *fields, const void *owner, LsmBuffer *body)
{
	for (const LsmField *field = fields; field->tag != 0; field++)
	{
		if (value_of(field, owner) == 0)
			continue;
		lsm_put_varint(body, field->tag);

		/* The length of a varint is itself one byte. */
		size_t length_at = body->len;

		lsm_put_varint(body, 0);
		lsm_put_varint(body, value_of(field, owner));
		body->data[length_at] = (uint8_t) (body->len - length_at - 1);
	}
	lsm_put_varint(body, 0);
}

void
lsm_fields_decode(const LsmField *fields, void *owner, LsmReader *reader)
{
	uint64_t tag;

	while ((tag = lsm_get_varint(reader)) != 0)
	{
		LsmReader stored = lsm_reader(lsm_get_slice(reader));
		const LsmField *field = fields;

		while (field->tag != 0 && field->tag != tag)
			field++;
		if (field->tag == 0)
			continue;

		uint64_t value = lsm_get_varint(&stored);

		memcpy((uint8_t *) owner + field->offset, &value, sizeof(value));
		if (stored.failed || lsm_remaining(&stored) > 0)
			reader->failed = true;
	}
}
