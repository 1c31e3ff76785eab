"""A listener on the cluster that libpq's environment names, and clients of it."""

import itertools

import psycopg
import pytest
from cassandra.cluster import Cluster

numbers = itertools.count()


@pytest.fixture(scope="session")
def sql():
    with psycopg.connect(autocommit=True) as connection:
        connection.execute("CREATE EXTENSION wide_fdw")
        yield connection


@pytest.fixture(scope="session")
def port(sql):
    return sql.execute("SELECT wide.start_cql(0, anonymous => 'postgres')").fetchone()[0]


@pytest.fixture(scope="session")
def connect(port):
    """With the driver's own defaults, but that it does not wait to gather schema events."""
    clusters = []

    def connect(**options):
        clusters.append(Cluster(["127.0.0.1"], port=port, schema_event_refresh_window=0, **options))
        return clusters[-1].connect()

    yield connect
    for cluster in clusters:
        cluster.shutdown()


@pytest.fixture(scope="session")
def session(connect):
    return connect()


@pytest.fixture
def keyspace(session):
    """A new one, which the session uses."""
    name = f"ks{next(numbers)}"
    session.execute(f"CREATE KEYSPACE {name} WITH replication = {{'class': 'SimpleStrategy'}}")
    session.set_keyspace(name)
    return name
