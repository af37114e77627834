"""A database that cannot be used is named for what is wrong with it, and PgBouncer may stand in between."""

import os
from concurrent.futures import ThreadPoolExecutor
from secrets import token_hex

import psycopg
import pytest
from sqlalchemy import create_engine, make_url

from app.domain.errors import UserError
from app.store.database import Database
from tests.clients import client_on
from tests.series import log, passing
from tests.servers import PGBOUNCER, free_port, running_program
from tests.uploads import get_json

POOLER = """
[databases]
evals = host={url.host} port={url.port} dbname={url.database} user={url.username} {password}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
"""


def changed(url, **parts):
    return make_url(url).set(**parts).render_as_string(hide_password=False)


def test_a_wrong_name_is_named(postgres_url):
    with pytest.raises(UserError, match=r'database "nowhere" does not exist\. Check that name'):
        Database(changed(postgres_url, database="nowhere"))


def test_a_user_who_may_not_create_tables_is_told_so(postgres_url):
    user = f"reader_{token_hex(4)}"
    with psycopg.connect(postgres_url, autocommit=True) as connection:
        connection.execute(f"CREATE ROLE {user} LOGIN PASSWORD 'unseen'")
        try:
            with pytest.raises(UserError, match="must be allowed to create") as refusal:
                Database(changed(postgres_url, username=user, password="unseen"))
        finally:
            connection.execute(f"DROP ROLE {user}")
    assert "unseen" not in str(refusal.value)


@pytest.mark.both_databases
@pytest.mark.parametrize("version", ["ae1027a6acf", "0001", None])
def test_another_applications_database_is_left_alone(blank_database_url, version):
    engine = create_engine(blank_database_url.replace("postgresql:", "postgresql+psycopg:"))
    with engine.begin() as connection:
        connection.exec_driver_sql("CREATE TABLE runs (id integer)")
        if version:
            connection.exec_driver_sql(f"CREATE TABLE alembic_version AS SELECT '{version}' AS version_num")
    engine.dispose()
    with pytest.raises(UserError, match="another application"):
        Database(blank_database_url)


@pytest.mark.skipif(not PGBOUNCER, reason="pgbouncer is not installed")
def test_many_clients_work_behind_pgbouncer_in_transaction_mode(postgres_url, tmp_path):
    url, port = make_url(postgres_url), free_port()
    password = f"password={url.password}" if url.password else ""
    (tmp_path / "pooler.ini").write_text(POOLER.format(url=url, port=port, password=password))
    # It refuses to run as root.
    command = [PGBOUNCER, "-q", *["-u", "nobody"] * (os.getuid() == 0), tmp_path / "pooler.ini"]

    def work(number):
        log(client, model=f"net-{number}", scores=passing(number, 50))
        return len(get_json(client, "/api/v1/leaderboard")["groups"])

    pooled = changed(postgres_url, host="127.0.0.1", port=port, database="evals")
    with running_program(command, port), client_on(pooled) as client, ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, range(24))) == {1}
        assert len(get_json(client, "/api/v1/runs")["runs"]) == 24
