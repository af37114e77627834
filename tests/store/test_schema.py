"""Migrations, and the rules that every table keeps."""

import pkgutil
from contextlib import closing
from importlib import import_module

import numpy as np
import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import text

import app.store
from app.domain.errors import InputError
from app.domain.items import ItemScores
from app.store.database import Database
from app.store.packing import pack_scores, unpack_scores
from app.store.schema import metadata

pytestmark = pytest.mark.both_databases


def test_the_migrations_build_exactly_the_declared_tables(blank_database_url):
    for module in pkgutil.iter_modules(app.store.__path__):
        import_module(f"app.store.{module.name}")
    with closing(Database(blank_database_url)) as database, database.read() as tx:
        assert compare_metadata(MigrationContext.configure(tx.connection), metadata) == []


def test_a_database_from_a_newer_release_is_refused_untouched(blank_database_url):
    with closing(Database(blank_database_url)) as database:
        with database.write() as tx:
            tx.connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
        with database.read() as tx:
            revisions = tx.connection.execute(text("SELECT * FROM state")).all()
        with pytest.raises(InputError, match="newer release"):
            Database(blank_database_url)
        with database.read() as tx:
            assert tx.connection.execute(text("SELECT version_num FROM alembic_version")).scalar_one() == "9999"
            assert tx.connection.execute(text("SELECT * FROM state")).all() == revisions


def test_the_url_that_hosts_hand_out_is_taken(postgres_url):
    with closing(Database(postgres_url.replace("postgresql://", "postgres://"))) as database, database.read() as tx:
        assert tx.connection.dialect.name == "postgresql"


@pytest.mark.parametrize("url", ["mysql://localhost/x", "not a url", "sqlite://"])
def test_any_other_url_gets_a_message(url):
    with pytest.raises(InputError, match="EVALMARGIN_DATABASE_URL"):
        Database(url)


def test_one_item_with_many_repeats_does_not_pad_the_others():
    scores = ItemScores.from_rows([[1.0] * 10_000, [], [np.nan, 0.5], *[[0.0]] * 10_000])
    again = unpack_scores(pack_scores(scores))
    assert len(again.values) == 20_002
    np.testing.assert_array_equal(again.means[:4], [1, np.nan, 0.5, 0])
