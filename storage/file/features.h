/*
 * features.h
 *	  The parts of a manifest that let the format grow: feature bits, and tagged fields.
 */
#ifndef LSM_FILE_FEATURES_H
#define LSM_FILE_FEATURES_H

#include "storage/codec/bytes.h"

/* A bit for each feature that a store has taken. */
typedef struct LsmFeatures
{
	uint64_t required;
	uint64_t ignorable;
} LsmFeatures;

/* A required feature that this release lacks, under the name that the store gives it. */
typedef struct LsmUnknownFeature
{
	int bit;
	char name[48];
} LsmUnknownFeature;

static inline bool
lsm_features_any(LsmFeatures features)
{
	return (features.required | features.ignorable) != 0;
}

static inline bool
lsm_features_have(LsmFeatures features, LsmFeature feature)
{
	return ((features.required | features.ignorable) >> feature & 1) != 0;
}

extern void lsm_features_add(LsmFeatures *features, LsmFeature feature);
extern void lsm_features_encode(LsmFeatures features, LsmBuffer *body);

/* Leaves out the ignorable ones that we do not know.  False if a required one is unknown. */
extern bool lsm_features_decode(LsmReader *reader, LsmFeatures *features,
								LsmUnknownFeature *unknown);

/*
 * A 64-bit member of a struct, which is stored only if it is not 0, and then
 * makes the store take its feature.  A table of fields ends with tag 0.
 */
typedef struct LsmField
{
	uint32_t tag;
	LsmFeature feature;
	size_t offset;
} LsmField;

extern void lsm_fields_add_features(const LsmField *fields, const void *owner,
									LsmFeatures *features);
extern void lsm_fields_encode(const LsmField *fields, const void *owner, LsmBuffer *body);

/* Skips the tags that are not in the table, and leaves alone the members that are not stored. */
extern void lsm_fields_decode(const LsmField *fields, void *owner, LsmReader *reader);

#endif /* LSM_FILE_FEATURES_H */
