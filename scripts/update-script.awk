# Usage: awk -f update-script.awk role=before PART... role=old SCRIPT role=new SCRIPT role=after PART...
#
# Prints the script that takes the old install script's catalog to the new one's: the parts
# that come before, the definitions that differ or that those parts drop, and the parts after.
# A definition runs from a CREATE in the first column to the next, so it has the object's
# COMMENT and GRANT in it.

# "CREATE EVENT TRIGGER wide_ddl_end ON ..." gives "wide_ddl_end".
function name_of(definition)
{
	sub(/^CREATE [A-Z ]+/, "", definition)
	sub(/[ (;\n].*/, "", definition)
	return definition
}

# An object that is replaced keeps its privileges, which its administrator may have changed.
function without_old_grants(definition,    lines, count, i, kept)
{
	count = split(definition, lines, "\n")
	for (i = 1; i < count; i++)
		if (!(lines[i] in old_grants))
			kept = kept lines[i] "\n"
	return kept
}

function end_definition()
{
	if (script == "old")
		old[text]
	else if (script == "new" && name_of(text) in dropped)
		printf "\n%s", text
	else if (script == "new" && !(text in old)) {
		if (text ~ /^CREATE (FUNCTION|PROCEDURE|AGGREGATE|VIEW) /)
			sub(/^CREATE/, "CREATE OR REPLACE", text)
		printf "\n%s", without_old_grants(text)
	}
	script = text = ""
}

BEGIN { print "\\echo Use \"ALTER EXTENSION wide_fdw UPDATE\" to load this file. \\quit" }

FNR == 1 { end_definition() }

role == "before" || role == "after" {
	if (FNR == 1)
		print ""
	print
	if (role == "before" && /^DROP /) {
		count = split($0, words, /[ (,;]+/)
		for (i = 2; i <= count; i++)
			if (words[i] != "")
				dropped[words[i]]
	}
	next
}

/^CREATE / { end_definition(); script = role }
role == "old" && /^(GRANT|REVOKE) .*;$/ { old_grants[$0] }

# Comments between statements are no part of the catalog. Those in a function's body are.
in_body || !/^(--|$)/ {
	text = text $0 "\n"
	in_body = (in_body + gsub(/\$[a-z_]*\$/, "&")) % 2
}

END { end_definition() }
