"""The recipe of docs/applications.md for SQLAlchemy and Alembic."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column


class Base(DeclarativeBase):
    pass


class Account(Base):
    __tablename__ = "accounts"
    id: Mapped[int] = mapped_column(primary_key=True)
    email: Mapped[str] = mapped_column(unique=True)
    team: Mapped[int] = mapped_column(index=True, default=0)


class Plain(Base):
    __tablename__ = "plain"
    id: Mapped[int] = mapped_column(primary_key=True)


@pytest.fixture(scope="module")
def engine(sql):
    sql.execute("ALTER DATABASE postgres SET session_preload_libraries = wide_fdw")
    engine = sa.create_engine("postgresql+psycopg://")
    Base.metadata.create_all(engine)
    with engine.connect() as connection:
        op = Operations(MigrationContext.configure(connection))
        with op.get_context().begin_transaction(), op.get_context().autocommit_block():
            op.execute("CALL wide.convert('accounts', 'id')")
    yield engine
    engine.dispose()


def without_wide_tables(connection):
    names = sa.text(
        "SELECT relname FROM pg_class JOIN wide.tables t ON pg_class.oid IN (t.name::oid, t.store::oid)"
    )
    wide = set(connection.scalars(names))
    return lambda obj, name, kind, reflected, other: not (kind == "table" and name in wide)


def test_create(sql, engine):
    assert sql.execute("SELECT count(*) FROM wide.tables WHERE name = 'accounts'::regclass").fetchone() == (
        1,
    )
    with Session(engine) as session:
        accounts = [Account(email="ada@example.com"), Account(email="bob@example.com")]
        session.add_all(accounts)
        session.commit()
        assert [account.id for account in accounts] == [1, 2]
        session.add(Account(email="ada@example.com"))
        with pytest.raises(sa.exc.IntegrityError):
            session.commit()


def test_get_or_create_from_threads(engine):
    def create(email):
        with Session(engine) as session:
            if session.scalar(sa.select(Account).filter_by(email=email)):
                return False
            session.add(Account(email=email, team=1))
            try:
                session.commit()
            except sa.exc.IntegrityError:
                return False
            return True

    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(create, (f"{i // 6}@example.com" for i in range(240)))) == 40
    with Session(engine) as session:
        assert session.scalar(sa.select(sa.func.count()).where(Account.team == 1)) == 40


def test_bulk_upsert(engine):
    with Session(engine) as session:
        for ids, team in ((range(1000, 1100), 2), (range(1050, 1150), 3)):
            rows = insert(Account).values(
                [{"id": i, "email": f"{i}@bulk.example", "team": team} for i in ids]
            )
            session.execute(
                rows.on_conflict_do_update(index_elements=["id"], set_={"team": rows.excluded.team})
            )
        teams = session.scalars(sa.select(Account.team).where(Account.id >= 1000).order_by(Account.id))
        assert list(teams) == [2] * 50 + [3] * 100


def test_paging(engine):
    with Session(engine) as session:
        session.add_all(Account(id=i, email=f"{i}@pages.example", team=4) for i in range(500, 525))
        query = sa.select(Account.id).where(Account.team == 4).order_by(Account.id).limit(10)
        assert list(session.scalars(query.offset(10))) == list(range(510, 520))
        assert list(session.scalars(query.where(Account.id > 519))) == list(range(520, 525))


def test_autogenerate_finds_no_change(engine):
    with engine.connect() as connection:
        options = {"include_object": without_wide_tables(connection)}
        assert compare_metadata(MigrationContext.configure(connection, opts=options), Base.metadata) == []
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) != []
