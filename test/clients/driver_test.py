"""An application's work, through the Python driver."""

import datetime
import decimal
import time
import uuid

import pytest
from cassandra import AlreadyExists, FunctionFailure, InvalidRequest, util
from cassandra.concurrent import execute_concurrent_with_args
from cassandra.cqlengine import columns, connection, management, models
from cassandra.metadata import Murmur3Token
from cassandra.protocol import SyntaxException
from cassandra.query import UNSET_VALUE, BatchStatement, BatchType, SimpleStatement

VALUES = {
    "ascii": "plain",
    "bigint": -(2**63),
    "blob": b"\x00\xff",
    "boolean": True,
    "date": util.Date("1969-07-20"),
    "decimal": decimal.Decimal("-12.50"),
    "double": 0.1,
    "duration": util.Duration(1, 2, 3000),
    "float": 0.5,
    "inet": "::1",
    "int": 2**31 - 1,
    "smallint": -3,
    "text": "naïve ✓",
    "time": util.Time("23:59:59.000001"),
    "timestamp": datetime.datetime(2025, 1, 2, 3, 4, 5, 6000),
    "timeuuid": uuid.UUID("50554d6e-29bb-11e5-b345-feff819cdc9f"),
    "tinyint": -128,
    "uuid": uuid.UUID(int=7),
    "varint": -(10**30),
    "list<int>": [3, 1, 3],
    "set<text>": {"a", "b"},
    "map<int, frozen<list<text>>>": {1: ["x"], 2: []},
    "tuple<int, text>": (1, None),
    "frozen<point>": (1, "here"),
}


@pytest.mark.parametrize("compression", [False, "lz4"])
def test_every_type(session, connect, keyspace, compression):
    names = [f"c{number}" for number in range(len(VALUES))]
    session.execute("CREATE TYPE point (x int, label text)")
    session.execute(f"CREATE TABLE t (k int PRIMARY KEY, {', '.join(map('{} {}'.format, names, VALUES))})")
    client = connect(compression=compression)
    insert = client.prepare(
        f"INSERT INTO {keyspace}.t (k, {', '.join(names)}) VALUES (1{', ?' * len(names)})"
    )
    select = f"SELECT {', '.join(names)} FROM {keyspace}.t"

    client.execute(insert, list(VALUES.values()))
    client.execute(insert, [UNSET_VALUE] * len(names))
    assert list(client.execute(select).one()) == list(VALUES.values())
    client.execute(insert, [None] * len(names))
    assert list(client.execute(select).one()) == [None] * len(names)


def test_many_requests_and_pages(session, sql, keyspace):
    session.execute("CREATE TABLE t (k int, c int, PRIMARY KEY (k, c))")
    keys = [(k, c) for k in range(10) for c in range(50)]
    execute_concurrent_with_args(session, session.prepare("INSERT INTO t (k, c) VALUES (?, ?)"), keys)
    assert sql.execute(f"SELECT k, c FROM {keyspace}.t ORDER BY k, c").fetchall() == keys

    select = session.prepare("SELECT c FROM t WHERE k = ? ORDER BY c DESC")
    select.fetch_size = 7
    first = session.execute(select, [3])
    rest = session.execute(select, [3], paging_state=first.paging_state)
    assert [row.c for row in [*first.current_rows, *rest]] == list(range(49, -1, -1))


def test_a_full_page_has_a_next(session, keyspace):
    session.execute("CREATE TABLE t (k int PRIMARY KEY)")
    session.execute("INSERT INTO t (k) VALUES (1)")
    select = SimpleStatement("SELECT * FROM t", fetch_size=1)
    last = session.execute(select, paging_state=session.execute(select).paging_state)
    assert (last.current_rows, last.paging_state) == ([], None)
    for query in ("SELECT * FROM t LIMIT 1", "SELECT count(*) FROM t"):
        assert not session.execute(SimpleStatement(query, fetch_size=1)).has_more_pages


def test_select_json(session, keyspace):
    session.execute('CREATE TABLE t (k int PRIMARY KEY, "V" list<text>, w int)')
    session.execute("""INSERT INTO t (k, "V") VALUES (1, ['a'])""")
    result = session.execute(session.prepare("SELECT JSON * FROM t"))
    assert (result.column_names, result.one()[0]) == (["[json]"], r'{"k": 1, "\"V\"": ["a"], "w": null}')
    assert session.execute("SELECT JSON count(*) AS n FROM t").one()[0] == '{"n": 1}'


def test_driver_computes_our_tokens(session, keyspace):
    session.execute("CREATE TABLE t (a text, b int, PRIMARY KEY ((a, b)))")
    insert = session.prepare("INSERT INTO t (b, a) VALUES (?, ?)").bind([1, "é"])
    session.execute(insert)
    assert session.execute("SELECT token(a, b) FROM t").one()[0] == Murmur3Token.hash_fn(insert.routing_key)


def test_batches_and_conditions(session, keyspace):
    session.execute("CREATE TABLE t (k int PRIMARY KEY, v text)")
    insert = session.prepare("INSERT INTO t (k, v) VALUES (?, ?)")
    session.execute(BatchStatement().add(insert, [1, "a"]).add("UPDATE t SET v = 'b' WHERE k = 2"))
    with pytest.raises(InvalidRequest):
        session.execute(BatchStatement().add(insert, [3, "c"]).add(insert, [None, "d"]))
    assert sorted(session.execute("SELECT k, v FROM t")) == [(1, "a"), (2, "b")]

    swap = session.prepare("UPDATE t SET v = ? WHERE k = 1 IF v = ?")
    assert session.execute(swap, ["z", "a"]).was_applied
    assert session.execute(swap, ["y", "a"]).one() == (False, "z")


def test_errors(session, keyspace):
    session.execute("CREATE TABLE t (k int PRIMARY KEY, v int)")
    with pytest.raises(AlreadyExists) as caught:
        session.execute("CREATE TABLE t (k int PRIMARY KEY)")
    assert (caught.value.keyspace, caught.value.table) == (keyspace, "t")
    for statement in ("SELEC 1", "UPDATE t SET v = 1 WHERE k = 1 IF v LIKE 'a%'"):
        with pytest.raises(SyntaxException):
            session.execute(statement)
    with pytest.raises(InvalidRequest):
        session.execute("SELECT * FROM t WHERE v = 1")
    for value in ("fromJson('one')", "1 / 0"):
        with pytest.raises(FunctionFailure):
            session.execute(f"INSERT INTO t (k, v) VALUES (1, {value})")


def test_other_clients_hear_of_a_change(session, connect, keyspace):
    known = connect().cluster.metadata
    session.execute("CREATE TABLE t (k int PRIMARY KEY)")
    deadline = time.monotonic() + 60
    while "t" not in known.keyspaces[keyspace].tables:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_object_mapper(connect, keyspace, monkeypatch):
    class Person(models.Model):
        __keyspace__ = keyspace
        team = columns.Text(partition_key=True)
        name = columns.Text(primary_key=True)
        city = columns.Text(index=True)
        skills = columns.Set(columns.Text)

    monkeypatch.setenv("CQLENG_ALLOW_SCHEMA_MANAGEMENT", "1")
    connection.register_connection("ours", session=connect(), default=True)
    management.sync_table(Person)
    management.sync_table(Person)
    Person.create(team="db", name="ada", city="London", skills={"c"})
    Person.objects(team="db", name="ada").update(skills__add={"sql"})
    assert [person.skills for person in Person.objects(city="London")] == [{"c", "sql"}]


def test_counters_keep_to_their_own_batches(session, keyspace):
    session.execute("CREATE TABLE plain (k int PRIMARY KEY, v int)")
    session.execute("CREATE TABLE counts (k int PRIMARY KEY, n counter)")
    put, add = "INSERT INTO plain (k, v) VALUES (1, 1)", "UPDATE counts SET n = n + 1 WHERE k = 1"

    def send(kind, members):
        batch = BatchStatement(getattr(BatchType, kind))
        batch.add_all(members, [()] * len(members))
        session.execute(batch)

    def spell(kind, members):
        session.execute(f"BEGIN {'' if kind == 'LOGGED' else kind} BATCH {'; '.join(members)} APPLY BATCH")

    for run in (send, spell):
        for kind, members in [("LOGGED", [add]), ("COUNTER", [put]), ("UNLOGGED", [put, add])]:
            with pytest.raises(InvalidRequest, match="this batch cannot write"):
                run(kind, members)
        for kind, members in [("LOGGED", [put]), ("COUNTER", [add]), ("UNLOGGED", [add, add])]:
            run(kind, members)
    assert session.execute("SELECT n FROM counts").one().n == 6


def test_schemas_that_cassandra_would_refuse(session, sql, keyspace):
    mixed = f"CREATE TABLE {keyspace}.mixed (k int PRIMARY KEY, v int, n counter)"
    for statement in [mixed, "CREATE TABLE keyed (k int, n counter, PRIMARY KEY (k, n))"]:
        with pytest.raises(InvalidRequest, match="Cassandra would refuse"):
            session.execute(statement)

    sql.execute("SELECT wide.cql(%s)", [mixed])
    session.execute("BEGIN BATCH UPDATE mixed SET n = n + 2, v = 1 WHERE k = 1 APPLY BATCH")
    assert session.execute("SELECT k, v, n FROM mixed").one() == (1, 1, 2)


def test_markers_of_fields(session, keyspace):
    session.execute("CREATE TYPE pair (a int, b int)")
    session.execute("CREATE TABLE t (k int PRIMARY KEY, x pair)")
    prepared = session.prepare("DELETE FROM t WHERE k = 1 IF x.a IN ? AND x.b = ?")
    assert [marker.name for marker in prepared.column_metadata] == ["in(x.a)", "x.b"]


def test_markers(session, keyspace):
    session.execute("CREATE TABLE t (k int PRIMARY KEY, v int, l list<int>, m frozen<map<int, int>>)")
    session.execute("INSERT INTO t (k, v, m) VALUES (3, 1, {1: 2})")

    for term, names in [
        ("blobAsInt(?)", ["arg0(system.blobasint)"]),
        ("1 + (int) ?", ["arg1(system._add)"]),
        ("(int) :a + (int) :b", ["a", "b"]),
    ]:
        prepared = session.prepare(f"SELECT v FROM t WHERE k = {term}")
        assert [marker.name for marker in prepared.column_metadata] == names
        assert not prepared.routing_key_indexes

    one_of = session.prepare("UPDATE t SET v = 2 WHERE k = 3 IF v IN (?, ?)")
    assert not session.execute(one_of, [5, UNSET_VALUE]).was_applied
    assert session.execute(one_of, [UNSET_VALUE, 1]).was_applied

    with pytest.raises(InvalidRequest, match="subscript cannot be null"):
        session.execute(session.prepare("SELECT m[?] FROM t"), [None])

    no_bytes = session.prepare("UPDATE t SET l = ? WHERE k = 3").bind([[]])
    no_bytes.values = [b""]
    with pytest.raises(InvalidRequest, match="malformed list"):
        session.execute(no_bytes)


def test_a_shift_that_is_too_fine(session):
    with pytest.raises(FunctionFailure, match="whole milliseconds"):
        session.execute("SELECT currentTimestamp() - 10us FROM system.local")
