/*
 * lsm_features.h
 *	  What a store may hold beyond format 1.  Part of lsm.h.
 *
 * A store takes a feature when it first uses it, and until it has one is in
 * format 1 to the byte.  A release refuses a store that has a required feature
 * which it does not know.  It drops an ignorable one, with its fields, when it
 * next writes the manifest, so whoever finds the bit set knows that every
 * writer has kept the feature up.
 */
#ifndef LSM_FEATURES_H
#define LSM_FEATURES_H

#define LSM_REQUIRED true
#define LSM_IGNORABLE false

/*
 * FEATURE(LSM_FEATURE_X, bit, LSM_REQUIRED or LSM_IGNORABLE, "name") for each.
 * A bit is below 64, and never gets another meaning.  docs/format.md lists them.
 */
/* clang-format off */
#define LSM_FEATURES(FEATURE) \
	FEATURE(LSM_FEATURE_MISSING_CELLS, 0, LSM_REQUIRED, "missing cells") \
	FEATURE(LSM_FEATURE_RANGES, 1, LSM_REQUIRED, "range tombstones") \
	FEATURE(LSM_FEATURE_BORROWING, 2, LSM_REQUIRED, "borrowed values") \
	FEATURE(LSM_FEATURE_ELEMENT_TIMES, 3, LSM_REQUIRED, "element times") \
	FEATURE(LSM_FEATURE_COMPOUND_KEYS, 4, LSM_REQUIRED, "compound keys") \
	/* the next goes above this line */
/* clang-format on */

#define LSM_FEATURE_CONSTANT(constant, bit, required, name) constant = (bit),

typedef enum LsmFeature
{
	LSM_FEATURES(LSM_FEATURE_CONSTANT) LSM_MAX_FEATURES = 64
} LsmFeature;

#endif /* LSM_FEATURES_H */
