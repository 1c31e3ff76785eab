"""Options are checked as Cassandra checks them, are kept, and come back."""

import subprocess

import pytest
from cassandra import InvalidRequest
from cassandra.protocol import ConfigurationException, SyntaxException

WINDOWS = {
    "class": "org.apache.cassandra.db.compaction.TimeWindowCompactionStrategy",
    "compaction_window_size": "2",
    "max_threshold": "32",
    "min_threshold": "4",
}


def options_of(session, keyspace):
    return session.execute(f"SELECT * FROM system_schema.tables WHERE keyspace_name = '{keyspace}'").one()


def described(session, what):
    return session.execute(f"DESCRIBE {what}").one().create_statement


def test_table_options_come_back(session, keyspace):
    session.execute(
        """CREATE TABLE t (k int PRIMARY KEY) WITH gc_grace_seconds = '60' AND comment = 'it''s'
           AND compaction = {'class': 'TimeWindowCompactionStrategy', 'compaction_window_size': 2}
           AND speculative_retry = '95PERCENTILE' AND caching = {'rows_per_partition': 'all'}"""
    )
    session.execute("ALTER TABLE t WITH compression = {'enabled': false} AND default_time_to_live = 5")
    table = options_of(session, keyspace)
    assert (table.gc_grace_seconds, table.comment, table.default_time_to_live) == (60, "it's", 5)
    assert (table.compaction, table.compression) == (WINDOWS, {"enabled": "false"})
    assert (table.speculative_retry, table.caching) == ("95p", {"keys": "NONE", "rows_per_partition": "ALL"})
    assert table.bloom_filter_fp_chance == 0.01

    definition = described(session, "t")
    assert f"AND compaction = {WINDOWS}\n" in definition
    session.execute("DROP TABLE t")
    session.execute(definition)
    assert options_of(session, keyspace)._replace(id=None) == table._replace(id=None)


def test_keyspace_options_follow_the_schema(session, sql, keyspace):
    sql.execute(f"COMMENT ON SCHEMA {keyspace} IS 'ours'")
    session.execute(
        f"ALTER KEYSPACE {keyspace} WITH replication ="
        " {'class': 'NetworkTopologyStrategy', 'replication_factor': 3}"
    )
    session.execute(f"ALTER KEYSPACE {keyspace} WITH durable_writes = false")
    sql.execute(f"ALTER SCHEMA {keyspace} RENAME TO renamed")
    assert described(session, "KEYSPACE renamed") == (
        "CREATE KEYSPACE renamed WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': '3'}"
        "  AND durable_writes = false;"
    )
    assert sql.execute("SELECT obj_description('renamed'::regnamespace)").fetchone()[0].startswith("ours\n")

    session.execute(
        "ALTER KEYSPACE renamed WITH replication = {'class': 'SimpleStrategy'} AND durable_writes = true"
    )
    assert sql.execute("SELECT obj_description('renamed'::regnamespace)").fetchone() == ("ours",)


def test_options_survive_a_dump(session, sql, keyspace):
    session.execute(f"ALTER KEYSPACE {keyspace} WITH durable_writes = false")
    session.execute("CREATE TABLE t (k int PRIMARY KEY) WITH gc_grace_seconds = 7")
    sql.execute("CREATE DATABASE restored")
    subprocess.run("pg_dump | psql -Xq -v ON_ERROR_STOP=1 restored", shell=True, check=True)
    query = f"SELECT wide.cql('DESCRIBE {keyspace}')"
    restored = subprocess.check_output(["psql", "-XAt", "-c", query, "restored"], text=True)
    assert "durable_writes = false" in restored
    assert "gc_grace_seconds = 7" in restored


@pytest.mark.parametrize(
    ("option", "error"),
    [
        ("gc_grace_seconds = -1", ConfigurationException),
        ("gc_grace_seconds = 'soon'", SyntaxException),
        ("gc_grace_seconds = 1 AND gc_grace_seconds = 2", SyntaxException),
        ("default_time_to_live = -1", ConfigurationException),
        ("bloom_filter_fp_chance = 0", ConfigurationException),
        ("min_index_interval = 4096", ConfigurationException),
        ("read_repair_chance = 0.1", SyntaxException),
        ("speculative_retry = 'often'", ConfigurationException),
        ("caching = 'ALL'", SyntaxException),
        ("compaction = {'min_threshold': 2}", ConfigurationException),
        ("compaction = {'class': 'DateTieredCompactionStrategy'}", ConfigurationException),
        ("compaction = {'class': 'SizeTieredCompactionStrategy', 'fanout_size': 2}", ConfigurationException),
        ("compaction = {'class': 'LeveledCompactionStrategy', 'min_threshold': 1}", ConfigurationException),
        ("compression = {'sstable_compression': 'LZ4Compressor'}", ConfigurationException),
        ("compression = {'class': 'LZ4Compressor', 'chunk_length_in_kb': 3}", ConfigurationException),
    ],
)
def test_bad_table_options(session, keyspace, option, error):
    with pytest.raises(error):
        session.execute(f"CREATE TABLE t (k int PRIMARY KEY) WITH {option}")
    assert options_of(session, keyspace) is None


@pytest.mark.parametrize(
    "option",
    [
        "durable_writes = true",
        "replication = {'replication_factor': 1}",
        "replication = {'class': 'LocalStrategy'}",
        "replication = {'class': 'SimpleStrategy', 'replication_factor': 'one'}",
        "replication = {'class': 'NetworkTopologyStrategy', 'elsewhere': 1}",
    ],
)
def test_bad_keyspace_options(session, option):
    with pytest.raises(ConfigurationException):
        session.execute(f"CREATE KEYSPACE bad WITH {option}")


def test_a_script_keeps_what_cassandra_would_take(session, sql, keyspace):
    script = f"""CREATE TABLE {keyspace}.t (k int PRIMARY KEY) WITH read_repair_chance = 0.1
                 AND compaction = {{'class': 'DateTieredCompactionStrategy'}} AND gc_grace_seconds = 9"""
    sql.execute("SELECT wide.cql(%s)", [script])
    table = options_of(session, keyspace)
    assert table.gc_grace_seconds == 9
    assert table.compaction["class"].endswith(".SizeTieredCompactionStrategy")


def test_nonsense_from_sql_is_passed_over(session, sql, keyspace):
    session.execute("CREATE TABLE t (k int PRIMARY KEY)")
    sql.execute(f"COMMENT ON SCHEMA {keyspace} IS 'CQL keyspace WITH ((('")
    sql.execute(f"ALTER FOREIGN TABLE {keyspace}.t OPTIONS (cql_options 'id = 1 AND cdc = [] AND x = 1')")
    assert options_of(session, keyspace).cdc is False
    assert "SimpleStrategy" in described(session, f"KEYSPACE {keyspace}")


def test_describe_as_cassandra_does(session, keyspace):
    leveled = "WITH compaction = {'class': 'LeveledCompactionStrategy'}"
    session.execute(f"CREATE TABLE first (k int PRIMARY KEY, a list<int>, b int) {leveled}")
    session.execute("CREATE TABLE later (k int PRIMARY KEY)")
    session.execute(f"ALTER TABLE later {leveled}")
    session.execute("CREATE MATERIALIZED VIEW v AS SELECT * FROM later WHERE k IS NOT NULL PRIMARY KEY (k)")

    first = session.execute("DESCRIBE TABLE first").one().create_statement
    assert "b int,\n    a list<int>\n" in first
    assert "bloom_filter_fp_chance = 0.1\n" in first
    assert "bloom_filter_fp_chance = 0.01\n" in session.execute("DESCRIBE later").one().create_statement
    for statement in ["DESCRIBE TABLE v", "DESCRIBE MATERIALIZED VIEW later"]:
        with pytest.raises(InvalidRequest, match="is not a"):
            session.execute(statement)
