/*
 * key_text.c
 *	  How messages show the key of a row.
 */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "src/row/key_text.h"

char *
wide_key_names(Relation rel, int ncolumns)
{
	StringInfo names = makeStringInfo();

	for (int i = 0; i < ncolumns; i++)
		appendStringInfo(names, "%s%s", i > 0 ? ", " : "",
						 quote_identifier(get_attname(RelationGetRelid(rel),
													  wide_table(rel)->keys[i].attnum, false)));
	return names->data;
}

char *
wide_describe_key(Relation rel, LsmSlice key, int ncolumns)
{
	const uint8 *at = key.data + LSM_TOKEN_SIZE;
	StringInfo values = makeStringInfo();

	for (int i = 0; i < ncolumns; i++)
	{
		const WideKeyColumn *column = &wide_table(rel)->keys[i];
		Oid output;
		bool is_varlena;

		getTypeOutputInfo(column->base_type, &output, &is_varlena);
		appendStringInfo(
			values, "%s%s", i > 0 ? ", " : "",
			OidOutputFunctionCall(output, wide_key_read(column, &at, key.data + key.len)));
	}
	return psprintf("(%s)=(%s)", wide_key_names(rel, ncolumns), values->data);
}
