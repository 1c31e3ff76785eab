"""What drivers write reaches a feed, though the listener commits many requests together."""

import itertools
import time

import pytest
from cassandra import InvalidRequest
from cassandra.concurrent import execute_concurrent, execute_concurrent_with_args
from cassandra.query import BatchStatement, BatchType


@pytest.fixture
def changes(sql, session, keyspace):
    """Takes the columns of a new table t, and gives a function that lists its feed."""

    def of_new_table(columns):
        session.execute(f"CREATE TABLE t ({columns})")
        sql.execute("SELECT wide.create_feed(%s, %s)", [keyspace, f"{keyspace}.t"])
        return lambda: sql.execute("SELECT op, key, old, new FROM wide.changes(%s)", [keyspace]).fetchall()

    return of_new_table


def test_each_kind_of_statement(session, changes):
    read = changes("k int, c int, v text, PRIMARY KEY (k, c)")
    insert = session.prepare("INSERT INTO t (k, c, v) VALUES (1, ?, ?)")
    session.execute(insert, [1, "a"])
    session.execute(BatchStatement().add(insert, [1, "b"]).add(insert, [2, "c"]))
    session.execute("UPDATE t SET v = 'refused' WHERE k = 1 AND c = 2 IF v = 'other'")
    session.execute("UPDATE t SET v = 'd' WHERE k = 1 AND c = 2 IF v = 'c'")
    session.execute("DELETE FROM t WHERE k = 1 AND c > 0")
    session.execute("TRUNCATE t")
    assert [(op, key and key["c"], old and old["v"], new and new["v"]) for op, key, old, new in read()] == [
        ("insert", 1, None, "a"),
        ("update", 1, "a", "b"),
        ("insert", 2, None, "c"),
        ("update", 2, "c", "d"),
        ("delete", 1, "b", None),
        ("delete", 2, "d", None),
        ("truncate", None, None, None),
    ]


def test_increments_follow_one_another(session, changes):
    read = changes("k int PRIMARY KEY, n counter")
    increment = session.prepare("UPDATE t SET n = n + 1 WHERE k = ?")
    execute_concurrent_with_args(session, increment, [[1]] * 200, concurrency=32)
    session.execute(BatchStatement(BatchType.COUNTER).add(increment, [1]))
    counts = [(old and old["n"], new["n"]) for _, _, old, new in read()]
    assert counts == list(itertools.pairwise([None, *range(1, 202)]))


def test_a_failure_takes_back_only_its_own_changes(sql, session, keyspace, changes):
    read = changes("k int PRIMARY KEY, v int")
    sql.execute(f"ALTER FOREIGN TABLE {keyspace}.t ADD CHECK (v % 5 > 0)")
    insert = session.prepare("INSERT INTO t (k, v) VALUES (?, ?)")
    batches = [(BatchStatement().add(insert, [-k, 1]).add(insert, [k, k]), ()) for k in range(1, 101)]
    results = execute_concurrent(session, batches, concurrency=32, raise_on_first_error=False)
    assert [isinstance(result, InvalidRequest) for _, result in results] == [
        k % 5 == 0 for k in range(1, 101)
    ]
    assert sorted(key["k"] for _, key, _, _ in read()) == [k for k in range(-100, 101) if k % 5]


def test_expiry(session, changes):
    read = changes("k int PRIMARY KEY, v text")
    session.execute("INSERT INTO t (k, v) VALUES (1, 'brief') USING TTL 1")
    deadline = time.monotonic() + 60
    while len(read()) < 2 and time.monotonic() < deadline:
        time.sleep(0.05)
    assert read()[1:] == [("expire", {"k": 1}, {"k": 1, "v": "brief"}, None)]
