"""The system tables are true, whoever made the schema, and are read like any table."""

import pytest
from cassandra import InvalidRequest, Unauthorized
from cassandra.query import SimpleStatement


def rows(session, query, values=None, page=None):
    return [tuple(row) for row in session.execute(SimpleStatement(query, fetch_size=page), values)]


def test_one_node_owns_the_ring(session, port):
    local = session.execute("SELECT * FROM system.local WHERE key = 'local'").one()
    assert (local.cluster_name, local.rpc_address, local.rpc_port) == ("postgres", "127.0.0.1", port)
    assert rows(session, "SELECT * FROM system.local WHERE key = 'other'") == []
    assert rows(session, "SELECT * FROM system.peers") == []
    assert rows(session, "SELECT * FROM system.peers_v2 WHERE peer = '127.0.0.1' AND peer_port = 1") == []

    [host] = session.cluster.metadata.all_hosts()
    assert (host.datacenter, host.host_id) == ("datacenter1", local.host_id)


def test_schema_version_follows_the_schema(session, sql, keyspace):
    def version():
        return session.execute("SELECT schema_version FROM system.local").one()[0]

    seen = [version()]
    for change in [
        "CREATE TABLE t (k int PRIMARY KEY)",
        "ALTER TABLE t ADD v int",
        "ALTER TABLE t WITH comment = 'new'",
        "ALTER TABLE t WITH gc_grace_seconds = 1",
    ]:
        session.execute(change)
        seen.append(version())
    sql.execute(f"ALTER FOREIGN TABLE {keyspace}.t RENAME v TO w")
    seen.append(version())
    assert len(set(seen)) == len(seen)

    session.execute("INSERT INTO t (k) VALUES (1)")
    assert version() == seen[-1]


def test_driver_rebuilds_the_schema(session, keyspace):
    session.execute("CREATE TYPE point (x int, tags frozen<set<text>>)")
    session.execute(
        """CREATE TABLE t (a int, b text, c timeuuid, d int, s text STATIC, "Odd" map<text, frozen<point>>,
                           v int, PRIMARY KEY ((a, b), c, d)) WITH CLUSTERING ORDER BY (c DESC, d ASC)"""
    )
    session.execute("CREATE INDEX by_v ON t (v)")
    session.execute('CREATE INDEX by_key ON t (keys("Odd"))')
    session.execute("CREATE TABLE u (k int PRIMARY KEY, v text)")
    session.execute("CREATE TABLE hits (k int PRIMARY KEY, n counter)")
    session.execute(
        "CREATE MATERIALIZED VIEW u_by_v AS SELECT * FROM u"
        " WHERE v IS NOT NULL AND k IS NOT NULL PRIMARY KEY (v, k)"
    )

    known = session.cluster.metadata.keyspaces[keyspace]
    assert (set(known.tables), set(known.views)) == ({"t", "u", "hits"}, {"u_by_v"})
    table = known.tables["t"]
    assert [column.name for column in table.partition_key] == ["a", "b"]
    assert [(column.name, column.is_reversed) for column in table.clustering_key] == [
        ("c", True),
        ("d", False),
    ]
    assert table.columns["s"].is_static
    assert table.columns["Odd"].cql_type == "map<text, frozen<point>>"
    assert {name: index.index_options["target"] for name, index in table.indexes.items()} == {
        "by_v": "v",
        "by_key": 'keys("Odd")',
    }
    assert known.user_types["point"].field_types == ["int", "frozen<set<text>>"]
    assert known.views["u_by_v"].where_clause == "v IS NOT NULL AND k IS NOT NULL"

    # What the driver has learnt makes the same keyspace again.
    described = rows(session, f"DESCRIBE KEYSPACE {keyspace}")
    script = known.export_as_string()
    session.execute(f"DROP KEYSPACE {keyspace}")
    for statement in script.split(";")[:-1]:
        session.execute(statement)
    assert sorted(rows(session, f"DESCRIBE KEYSPACE {keyspace}")) == sorted(described)


def test_tables_from_sql(session, sql):
    sql.execute(
        """CREATE SCHEMA "Made in SQL";
           CREATE FOREIGN TABLE "Made in SQL".t (k bigint, at timestamptz, tags text[], spot point)
               SERVER wide OPTIONS (partition_key 'k', clustering_key 'at DESC', default_ttl '1 hour');
           COMMENT ON FOREIGN TABLE "Made in SQL".t IS 'by hand';
           CREATE TABLE "Made in SQL".heap (k int);
           SELECT wide.create_view('"Made in SQL".odd', '"Made in SQL".t', 'k % 2 AS parity')"""
    )
    where = "WHERE keyspace_name = 'Made in SQL'"
    assert rows(session, f"SELECT table_name FROM system_schema.tables {where}") == [("odd",), ("t",)]
    where += " AND table_name = 't'"
    assert rows(session, f"SELECT comment, default_time_to_live FROM system_schema.tables {where}") == [
        ("by hand", 3600)
    ]
    columns = "column_name, kind, position, clustering_order, type"
    assert rows(session, f"SELECT {columns} FROM system_schema.columns {where}") == [
        ("at", "clustering", 0, "desc", "timestamp"),
        ("k", "partition_key", 0, "none", "bigint"),
        ("spot", "regular", -1, "none", "text"),
        ("tags", "regular", -1, "none", "list<text>"),
    ]


def test_every_table_describes_itself(session):
    for catalog in ("system_schema", "system_virtual_schema"):
        for space, name in rows(session, f"SELECT keyspace_name, table_name FROM {catalog}.tables"):
            if space.startswith("system"):
                listed = rows(
                    session,
                    f"SELECT column_name FROM {catalog}.columns WHERE keyspace_name = %s AND table_name = %s",
                    [space, name],
                )
                result = session.execute(session.prepare(f'SELECT * FROM {space}."{name}"'))
                assert sorted(result.column_names) == [column for (column,) in listed]


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * FROM system_schema.columns",
        "SELECT DISTINCT keyspace_name FROM system_schema.columns",
        "SELECT * FROM system_schema.columns PER PARTITION LIMIT 4",
        "SELECT table_name, count(*) FROM system_schema.columns GROUP BY keyspace_name, table_name",
        "SELECT * FROM system_schema.tables WHERE keyspace_name IN ('system_schema', 'system')",
        "SELECT * FROM system_schema.tables WHERE keyspace_name = 'system_schema' ORDER BY table_name DESC",
        "SELECT * FROM system_schema.columns WHERE kind = 'clustering' ALLOW FILTERING",
    ],
)
def test_pages_add_up(session, query):
    whole = rows(session, query)
    assert len(whole) > 1
    assert rows(session, query, page=3) == whole


def test_conditions(session):
    names = session.prepare(
        "SELECT table_name FROM system_schema.tables"
        " WHERE keyspace_name = ? AND table_name > ? AND table_name <= ? ORDER BY table_name DESC"
    )
    assert [row[0] for row in session.execute(names, ["system", "local", "peers_v2"])] == [
        "peers_v2",
        "peers",
    ]

    query = "SELECT token(keyspace_name) FROM system_schema.keyspaces"
    tokens = rows(session, query)
    assert tokens == sorted(tokens)
    assert rows(session, f"{query} WHERE token(keyspace_name) > %s", tokens[0]) == tokens[1:]


def test_only_for_reading(connect):
    session = connect()
    session.set_keyspace("system")
    assert rows(session, "SELECT key FROM local") == [("local",)]
    for statement in [
        "DELETE FROM local WHERE key = 'local'",
        "TRUNCATE system_schema.tables",
        "CREATE TABLE mine (k int PRIMARY KEY)",
        "DROP KEYSPACE system_schema",
    ]:
        with pytest.raises(Unauthorized):
            session.execute(statement)
    with pytest.raises(InvalidRequest):
        session.execute("SELECT * FROM system.missing")


def test_a_locked_table_keeps_no_driver_out(session, sql, keyspace, connect):
    session.execute("CREATE TABLE t (k int PRIMARY KEY, v int)")
    session.execute("CREATE INDEX ON t (v)")
    with sql.transaction():
        sql.execute(f"TRUNCATE {keyspace}.t")
        table = connect().cluster.metadata.keyspaces[keyspace].tables["t"]
        assert (list(table.columns), list(table.indexes)) == (["k", "v"], ["t_v_idx"])


def test_a_view_has_the_types_of_its_base(session, keyspace):
    session.execute("CREATE TABLE t (k int PRIMARY KEY, a ascii)")
    session.execute(
        "CREATE MATERIALIZED VIEW v AS SELECT * FROM t"
        " WHERE a IS NOT NULL AND k IS NOT NULL PRIMARY KEY (a, k)"
    )
    assert [each.typename for each in session.execute("SELECT a, k FROM v").column_types] == ["ascii", "int"]
