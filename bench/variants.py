"""Work on which the heap is at its best, and a table of another shape."""

from collections.abc import Callable
from functools import partial

from bench import queries, server
from bench.data import Orders
from bench.headline import add_reads
from bench.queries import Read
from bench.report import Result, progress
from bench.session import Session, drop, load, sizes, tidy
from bench.tables import MESSAGES, ORDERS, VIDEOS, Heap, Table, Wide, heap_and_wide

SINGLE_ROWS = "Single rows, by the whole key"
CROWD = 32


def point(session: Session) -> None:
    """reads of one row, present and absent"""
    tables, section = session.messages_to_read(), session.section(SINGLE_ROWS)
    section.add(session.rate("Read a row", tables, partial(queries.present_row, session.messages)))
    section.add(session.rate("Read an absent row", tables, partial(queries.absent_row, session.messages)))


def update(session: Session) -> None:
    """updates of one existing row"""
    scripts = partial(queries.update_row, session.messages)
    session.section(SINGLE_ROWS).add(session.rate("Update a row", session.messages_to_change(), scripts))


def cached(session: Session) -> None:
    """the reads with shared_buffers = 2GB"""
    tables = session.messages_to_read()
    server.restart(shared_buffers="2GB")
    server.sql(
        "CREATE EXTENSION IF NOT EXISTS pg_prewarm",
        "SELECT pg_prewarm(oid) FROM pg_class"
        " WHERE relnamespace = 'public'::regnamespace AND pg_relation_size(oid) > 0",
    )
    add_reads(session, session.section("With `shared_buffers = 2GB`, prewarmed"), tables)
    server.restart()


def clustered(session: Session) -> None:
    """the reads against a CLUSTERed heap"""
    tables = session.messages_to_change()
    heap = tables[0].name
    progress(f"clustering {heap}")
    server.sql(f"CLUSTER {heap} USING {heap}_pkey")
    tidy(tables)
    section = session.section("Against a heap just after `CLUSTER`")
    add_reads(session, section, tables)
    section.add(sizes("Size", tables))


def crowd(session: Session) -> None:
    """reads and upserts from many clients at once"""
    messages, tables = session.messages, session.messages_to_change()
    works: dict[str, Callable[[Table], list[str]]] = {
        "Latest 50 of a channel": queries.latest(messages, 50).scripts,
        "Upsert of 1 row": partial(queries.upsert, messages, rows=1),
        "Upsert of 100 rows in 100 channels": partial(queries.upsert, messages, rows=100),
    }
    for work, scripts in works.items():
        session.section(f"With {CROWD} clients").add(session.rate(work, tables, scripts, clients=CROWD))


def trickled(session: Session) -> None:
    """the reads on tables filled 100 rows at a time"""
    feed = Heap(MESSAGES, "feed")
    load(feed, session.messages)
    server.sql(f"CREATE INDEX ON {feed.name} (id)")
    feed.tidy()

    tables = Heap(MESSAGES, "trickled_heap"), Wide(MESSAGES, "trickled_wide")
    for table in tables:
        progress(f"filling {table.name}")
        table.create()
        batch = rf"""\set n :n + 100
            INSERT INTO {table.name} SELECT * FROM {feed.name} WHERE id >= :n - 100 AND id < :n"""
        server.pgbench([batch], "--client=1", "--jobs=1", f"--transactions={session.messages.rows // 100}")
    feed.drop()
    tidy(tables)

    section = session.section("Tables filled by inserts of 100 rows")
    add_reads(session, section, tables)
    section.add(sizes("Size", tables))
    drop(tables)


def shape(session: Session) -> None:
    """orders: uuid keys, 20 columns, NULLs and overwrites"""
    orders = Orders(session.rows(1_000_000))
    tables = heap_and_wide(ORDERS)
    section = session.section("Orders: 20 columns under `uuid` keys")
    seconds, wal = session.time_loads(tables, orders)
    section.add(Result("`COPY`", "s", *seconds))
    section.add(Result("WAL written by that `COPY`", "MB", *wal))
    tidy(tables)
    section.add(sizes("Size", tables))

    def uuid(number: str) -> str:
        return f"md5(CAST({number} AS bigint)::text)::uuid"

    def overwrite(table: Table, numbers: str) -> str:
        return f"""INSERT INTO {table.name} (customer, id, status, items)
            SELECT {uuid(f"n % {orders.customers}")}, {uuid("n")}, 'changed', n % 10 FROM {numbers} AS n
            {table.on_conflict("status", "items")}"""

    # The reads that follow meet rows whose newest cells lie apart from the rest.
    progress("overwriting every third order")
    for table in tables:
        batch = overwrite(table, "generate_series(:n - 300, :n - 1, 3)")
        transactions = f"--transactions={orders.rows // 300}"
        server.pgbench([f"\\set n :n + 300\n{batch}"], "--client=1", "--jobs=1", transactions)
    tidy(tables)
    section.add(sizes("Size after a third are overwritten", tables))

    of_customer = f"FROM {{table}} WHERE customer = {uuid(':key')}"
    of_order = f"FROM {{table}} WHERE customer = {uuid(f':key % {orders.customers}')} AND id = {uuid(':key')}"
    reads = {
        "A customer's 50 orders, whole": Read(f"SELECT * {of_customer} ORDER BY id", orders.customers),
        "Aggregate of a customer": Read(f"SELECT sum(items), sum(total) {of_customer}", orders.customers),
        "One order, whole": Read(f"SELECT * {of_order}", orders.rows),
    }
    for work, read in reads.items():
        section.add(session.read_rate(work, tables, read))

    pick = f"\\set key random(0, {orders.rows - 1})\n"
    section.add(
        session.rate(
            "Overwrite two columns of an order",
            tables,
            lambda table: [pick + overwrite(table, "CAST(:key AS bigint)")],
        )
    )
    drop(tables)


def page(session: Session) -> None:
    """a user's latest videos, against a join that has the index for it"""
    videos = session.rows(1_000_000)
    users = videos // 50
    tables = heap, wide = heap_and_wide(VIDEOS)
    wide.create()
    server.sql(
        "CREATE TABLE users (id int PRIMARY KEY, name text)",
        f"INSERT INTO users SELECT n, 'user ' || n FROM generate_series(0, {users - 1}) n",
        f"CREATE TABLE {heap.name} (user_id int, added timestamptz, id int PRIMARY KEY, title text)",
        f"""INSERT INTO {heap.name}
            SELECT abs(hashint4(n) % {users}), to_timestamp(1.6e9 + 60 * n), n, md5(n::text)
            FROM generate_series(1, {videos}) n""",
        f"CREATE INDEX ON {heap.name} (user_id, added DESC)",
        "VACUUM ANALYZE users",
    )
    joined = f"(SELECT v.*, name FROM {heap.name} v JOIN users u ON u.id = user_id)"
    server.sql(f"INSERT INTO {wide.name} {joined}", f"CREATE VIEW videos_joined AS {joined}")
    tidy(tables)
    read = Read(
        "SELECT id, title, added, name FROM {table} WHERE user_id = :key ORDER BY added DESC LIMIT 20", users
    )
    result = session.read_rate("A user's latest 20 videos", (Heap(VIDEOS, "joined"), wide), read)
    session.section("A page, against a join", "Join").add(result)
    server.sql("DROP TABLE users CASCADE")
    drop(tables)
