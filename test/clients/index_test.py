"""Pages that are read through an index are those of a scan."""

import uuid

import pytest
from cassandra.query import SimpleStatement

CONDITIONS = [
    "v = 1",
    "n = 1",
    "tags CONTAINS 1",
    "b = 'x'",
    "d = 'one'",
    "v = 1 AND token(a, b) > 0",
    "d = 'one' AND token(a, b) < 0",
]


@pytest.mark.parametrize("first", ["int", "uuid"])
def test_pages_through_indexes(session, keyspace, first):
    session.execute(
        f"""CREATE TABLE t (a text, b text, c {first}, d text, e int, v int, n int, tags set<int>,
        PRIMARY KEY ((a, b), c, d, e)) WITH CLUSTERING ORDER BY (c ASC, d DESC, e ASC)"""
    )
    insert = session.prepare("INSERT INTO t (a, b, c, d, e, v, n, tags) VALUES (?, ?, ?, ?, ?, ?, ?, ?)")
    for i in range(120):
        c = i % 7 if first == "int" else uuid.uuid5(uuid.NAMESPACE_OID, str(i % 7))
        key = ["a" * (i % 5 + 1), "xy"[i % 2], c, ["one", "three"][i % 3 % 2], i]
        session.execute(insert, [*key, i % 3, i % 4, {i % 2, i % 5}])

    def read(size):
        queries = (f"SELECT a, b, e FROM t WHERE {each} ALLOW FILTERING" for each in CONDITIONS)
        return [list(session.execute(SimpleStatement(query, fetch_size=size))) for query in queries]

    scanned = read(None)
    assert all(len(rows) > 3 for rows in scanned)
    for target in ["(v)", "(n) USING 'sai'", "(tags)", "(b)", "(d)"]:
        session.execute(f"CREATE INDEX ON t {target}")
    assert read(1) == read(3) == read(None) == scanned
