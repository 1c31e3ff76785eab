# Turns a Markdown page into a psql script of its SQL blocks. Other lines become
# blank, so that an error's line number leads to its place in the page.
#
#   ```sql         runs, and must succeed
#   ```sql fails   runs, and its last statement must raise an error
#   ```sql skip    does not run

/^ *```/ && !fence {
	fence = $0
	sub(/^ */, "", fence)
	print fence == "```sql fails" ? "\\set ON_ERROR_STOP off" : ""
	next
}

/^ *```/ {
	if (fence == "```sql fails") {
		print "\\set ON_ERROR_STOP on"
		print "\\if :ERROR \\else \\\\ DO $$BEGIN RAISE 'this block should have failed'; END$$; \\endif"
		lines_ahead++
	} else
		print ""
	fence = ""
	next
}

fence == "```sql" || fence == "```sql fails" { print; next }
lines_ahead { lines_ahead--; next }
{ print "" }
