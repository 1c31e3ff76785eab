# Usage: awk -f scripts/includes.awk scripts/folders.txt SOURCE...
#
# Prints each include that points the wrong way, and fails if there is one.

function folder_of(path) {
	sub(/\/[^\/]*$/, "", path)
	return path
}

function complain(message) {
	printf "%s:%d: %s\n", FILENAME, FNR, message
	failed = 1
}

NR == FNR {
	if ($0 !~ /^#/)
		rank[$0] = FNR
	next
}

FNR == 1 {
	here = folder_of(FILENAME)
	if (!(here in rank))
		complain(here " is not in scripts/folders.txt")
}

/^#include "/ && here in rank {
	split($0, quoted, "\"")
	there = folder_of(quoted[2])
	in_engine = there ~ /^storage\//
	if (here ~ /^storage/ && !in_engine && quoted[2] !~ /^lsm(_env|_features|_slab)?\.h$/)
		complain("the engine includes only its own headers")
	else if (here ~ /^src/ && in_engine)
		complain("src/ sees the engine through the headers at the top of storage/")
	else if (there in rank && rank[there] > rank[here])
		complain(there " lies above " here)
}

END { exit failed }
