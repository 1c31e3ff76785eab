"""Times queries in DuckDB.  bench.scans runs this in the environment that it installs DuckDB into."""

import json
import sys
import time

import duckdb  # type: ignore[import-not-found]


def main() -> None:
    database, rounds, load, *queries = sys.argv[1:]
    connection = duckdb.connect(database)
    connection.execute(f"SET TimeZone = 'UTC'; {load}; CHECKPOINT")

    def seconds_for(query: str) -> float:
        """The rows stay in DuckDB, since making Python's objects of them is not its work."""
        start = time.perf_counter()
        connection.execute(f"CREATE OR REPLACE TEMP TABLE answer AS {query}")
        return time.perf_counter() - start

    turns = [[seconds_for(query) for _ in range(1 + int(rounds))][1:] for query in queries]
    print(json.dumps({"version": duckdb.__version__, "seconds": turns}))


if __name__ == "__main__":
    main()
