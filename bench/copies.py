"""The upkeep of a denormalized copy, against a hand-written trigger that keeps an ordinary table."""

from dataclasses import dataclass

from bench import server
from bench.session import Session, drop, tidy
from bench.tables import Schema, Table

TITLE = "A copy of a query, against a trigger"
ORDERS_EACH = 20
STORES = 50
DAYS = 365


@dataclass(frozen=True)
class Design:
    """A query, and the triggers that somebody would write for it. In both, {shop} is the schema."""

    schema: Schema
    query: str
    triggers: str


# FOR SHARE keeps an order from copying a name that another transaction is changing.
JOIN = Design(
    Schema("join", (), "customer", "id DESC"),
    """SELECT o.customer, o.id, o.day, o.total, c.name
       FROM {shop}.orders o JOIN {shop}.customers c ON c.id = o.customer""",
    """
    CREATE FUNCTION {shop}.copy_order() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        IF TG_OP = 'UPDATE' AND (NEW.customer, NEW.id) = (OLD.customer, OLD.id) THEN
            UPDATE {shop}.copy SET day = NEW.day, total = NEW.total
            WHERE customer = OLD.customer AND id = OLD.id;
            RETURN NULL;
        END IF;
        IF TG_OP <> 'INSERT' THEN
            DELETE FROM {shop}.copy WHERE customer = OLD.customer AND id = OLD.id;
        END IF;
        IF TG_OP <> 'DELETE' THEN
            INSERT INTO {shop}.copy SELECT NEW.customer, NEW.id, NEW.day, NEW.total, name
            FROM {shop}.customers WHERE id = NEW.customer FOR SHARE;
        END IF;
        RETURN NULL;
    END $$;
    CREATE FUNCTION {shop}.copy_name() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        UPDATE {shop}.copy SET name = NEW.name WHERE customer = NEW.id;
        RETURN NULL;
    END $$;
    CREATE TRIGGER copy AFTER INSERT OR UPDATE OR DELETE ON {shop}.orders
        FOR EACH ROW EXECUTE FUNCTION {shop}.copy_order();
    CREATE TRIGGER copy AFTER UPDATE OF name ON {shop}.customers
        FOR EACH ROW EXECUTE FUNCTION {shop}.copy_name()""",
)

GROUPS = Design(
    Schema("groups", (), "store", "day DESC"),
    "SELECT store, day, count(*) AS orders, sum(total) AS revenue FROM {shop}.orders GROUP BY store, day",
    """
    CREATE FUNCTION {shop}.count_order() RETURNS trigger LANGUAGE plpgsql AS $$
    DECLARE
        remaining bigint;
    BEGIN
        IF TG_OP = 'UPDATE' AND (NEW.store, NEW.day) = (OLD.store, OLD.day) THEN
            UPDATE {shop}.copy SET revenue = revenue + NEW.total - OLD.total
            WHERE store = OLD.store AND day = OLD.day;
            RETURN NULL;
        END IF;
        IF TG_OP <> 'INSERT' THEN
            UPDATE {shop}.copy SET orders = orders - 1, revenue = revenue - OLD.total
            WHERE store = OLD.store AND day = OLD.day RETURNING orders INTO remaining;
            IF remaining = 0 THEN
                DELETE FROM {shop}.copy WHERE store = OLD.store AND day = OLD.day;
            END IF;
        END IF;
        IF TG_OP <> 'DELETE' THEN
            INSERT INTO {shop}.copy AS c VALUES (NEW.store, NEW.day, 1, NEW.total)
            ON CONFLICT (store, day) DO UPDATE SET orders = c.orders + 1, revenue = c.revenue + NEW.total;
        END IF;
        RETURN NULL;
    END $$;
    CREATE TRIGGER copy AFTER INSERT OR UPDATE OR DELETE ON {shop}.orders
        FOR EACH ROW EXECUTE FUNCTION {shop}.count_order()""",
)


class Shop(Table):
    """A schema with customers, their orders and one copy."""

    def __init__(self, design: Design, orders: int, by_hand: bool) -> None:
        super().__init__(design.schema, "by_hand" if by_hand else "wide")
        self.design = design
        self.orders = orders
        self.customers = orders // ORDERS_EACH
        self.by_hand = by_hand

    def insert(self, count: int, store: str = f"floor(random() * {STORES})") -> str:
        return f"""INSERT INTO {self.name}.orders (customer, store, day, total)
            SELECT floor(random() * {self.customers}), {store},
                   date '2025-01-01' + floor(random() * {DAYS})::int, random() * 200
            FROM generate_series(1, {count})"""

    def create(self) -> None:
        self.drop()
        server.sql(
            f"CREATE SCHEMA {self.name}",
            f"CREATE TABLE {self.name}.customers (id int PRIMARY KEY, name text NOT NULL)",
            f"""CREATE TABLE {self.name}.orders (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
                customer int NOT NULL, store int NOT NULL, day date NOT NULL,
                total numeric(8, 2) NOT NULL)""",
            f"""INSERT INTO {self.name}.customers
                SELECT n, 'customer ' || n FROM generate_series(0, {self.customers} - 1) n""",
            self.insert(self.orders),
            f"CREATE INDEX ON {self.name}.orders (customer)",
        )
        query = self.design.query.format(shop=self.name)
        if self.by_hand:
            server.sql(
                f"CREATE TABLE {self.name}.copy AS {query}",
                f"ALTER TABLE {self.name}.copy ADD PRIMARY KEY ({self.schema.primary_key})",
                self.design.triggers.format(shop=self.name),
            )
        else:
            keys = f"'{self.schema.partition_key}', '{self.schema.clustering_key}'"
            server.sql(f"SELECT wide.denormalize('{self.name}.copy', $${query}$$, {keys})")

    def drop(self) -> None:
        server.sql(f"DROP SCHEMA IF EXISTS {self.name} CASCADE")

    def tidy(self) -> None:
        server.sql(f"VACUUM ANALYZE {self.name}.customers, {self.name}.orders", f"ANALYZE {self.name}.copy")

    def check(self) -> None:
        query, copy = self.design.query.format(shop=self.name), f"TABLE {self.name}.copy"
        if server.number(
            f"SELECT count(*) FROM (({query} EXCEPT {copy}) UNION ALL ({copy} EXCEPT {query})) d"
        ):
            raise server.BenchError(f"{self.name}.copy differs from its query")

    def scripts(self, write: str) -> list[str]:
        return [
            {
                "rename a customer": f"""\\set id random(0, {self.customers - 1})
                    UPDATE {self.name}.customers SET name = md5(name) WHERE id = :id""",
                "change an order's total": f"""\\set id random(1, {self.orders})
                    UPDATE {self.name}.orders SET total = total + 1 WHERE id = :id""",
                "insert an order": self.insert(1),
                # Each client has a store, or the hand-written triggers would deadlock.
                "insert 100 orders": self.insert(100, ":client_id::int"),
            }[write]
        ]


def measure(session: Session, design: Design, label: str, writes: list[str]) -> None:
    """Commits do not wait for the disk, which would hide the upkeep. Inserts come last, as they add rows."""
    by_hand, wide = shops = (
        Shop(design, session.rows(1_000_000), True),
        Shop(design, session.rows(1_000_000), False),
    )
    server.restart(synchronous_commit="off")
    for shop in shops:
        shop.create()
    tidy(shops)
    for write in writes:
        scripts: dict[Table, list[str]] = {by_hand: by_hand.scripts(write), wide: wide.scripts(write)}
        session.section(TITLE, "Trigger").add(session.rate(f"{label}: {write}", shops, scripts.__getitem__))
    for shop in shops:
        shop.check()
    drop(shops)
    server.restart()


def join_upkeep(session: Session) -> None:
    """writes with a copy of a join, against a hand-written trigger"""
    writes = ["rename a customer", "change an order's total", "insert an order", "insert 100 orders"]
    measure(session, JOIN, "Orders with their customer's name", writes)


def group_upkeep(session: Session) -> None:
    """writes with a copy of aggregates, against a hand-written trigger"""
    writes = ["change an order's total", "insert an order", "insert 100 orders"]
    measure(session, GROUPS, "Revenue by store and day", writes)
