"""Ladle's calls, watched and disturbed on their way to the real metastore."""

import pytest
from tcp_proxy import TcpProxy, cut


@pytest.fixture
def relay(shared):
    """Its `hooks` may change a method's calls, or return nothing to cut the connection."""

    def watch(piece):
        method = piece.data[8 : 8 + int.from_bytes(piece.data[4:8], "big")].decode()
        proxy.calls.append((method, piece.data))
        piece.data = proxy.hooks.get(method, lambda same: same)(piece.data)
        if not piece.data:
            cut(piece)

    with TcpProxy(shared.server.metastore_port) as proxy:
        proxy.calls, proxy.hooks = [], {}
        proxy.flags = [
            *("--hiveconf", f"hive.metastore.uris=thrift://{proxy.address}"),
            *("--hiveconf", "hive.metastore.connect.retries=0"),
        ]
        proxy.always(watch, pattern=b"\x80\x01\x00\x01")
        yield proxy


def take_calls(relay, method):
    calls, relay.calls = relay.calls, []
    return [data for name, data in calls if name == method]


def test_partitions_go_in_batches_and_a_query_fetches_only_its_own(shared, relay):
    days = [f"{shared.path}/t/day={day}" for day in range(100, 125)]
    shared("create table t (a int) partitioned by (day int)")
    shared.ladle("fs", "-mkdir", *days)
    flags = [*relay.flags, "--hiveconf", "hive.metastore.batch.retrieve.max=10"]
    shared("msck repair table t", *flags)
    assert len(take_calls(relay, "add_partitions_req")) == 3
    shared("select * from t", *flags)
    assert len(take_calls(relay, "get_partitions_by_names")) == 3
    shared("select * from t where day % 20 = 3", *flags)
    [call] = take_calls(relay, "get_partitions_by_names")
    assert call.count(b"day=") == 2


@pytest.mark.parametrize("method", ["add_partitions_req", "alter_partitions"])
def test_the_next_command_finishes_a_commit_that_lost_the_metastore(shared, relay, method):
    shared("create table t (a int) partitioned by (k int); insert into t values (1, 1)")
    relay.hooks[method] = lambda _: None
    message = shared.ladle.fails(
        *shared.command("insert into t values (2, 1), (3, 2)", *relay.flags)
    )
    assert "the next command will finish it" in message
    assert shared("show databases 'default'") == ["default"]
    relay.hooks.clear()
    assert shared("select sum(a) from t") == ["6"]
    assert sorted(shared.real("select * from t")) == ["1\t1", "2\t1", "3\t2"]


def test_a_metastore_that_is_lost_before_the_files_move_changes_nothing(shared, relay):
    shared("create table t as select 1")
    relay.hooks["alter_table"] = lambda _: None
    assert "the metastore at" in shared.fails("insert overwrite table t select 2", *relay.flags)
    assert shared("select * from t") == ["1"]


def test_a_table_that_another_has_just_created_is_left_alone(shared, relay):
    def come_first(call):
        shared.real("create table t (theirs string)")
        return call

    relay.hooks["create_table"] = come_first
    assert "already exists" in shared.fails("create table t as select 1", *relay.flags)
    assert shared("describe t")[0].startswith("theirs")


def test_a_release_without_the_newer_calls_gets_the_older(shared, relay):
    for method in ("get_table_req", "get_table_objects_by_name_req", "get_not_null_constraints"):
        relay.hooks[method] = lambda call: call.replace(b"get_", b"not_", 1)
    script = "create table t (a int); insert into t values (1); select * from t; drop table t"
    assert shared(script, *relay.flags) == ["1"]
    assert {"get_table", "get_table_objects_by_name"} <= {method for method, _ in relay.calls}


@pytest.mark.parametrize("after", ["create_table", "alter_table"])
def test_a_kill_leaves_no_empty_table_in_the_way(shared, relay, after):
    def kill_once_done(call):
        if after in [method for method, _ in relay.calls]:
            relay.hooks.clear()
            process.kill()
        return call

    relay.hooks = dict.fromkeys(["get_table_req", "alter_table"], kill_once_done)
    process = shared.ladle.start(*shared.command("create table t as select 1", *relay.flags))
    process.communicate()
    assert process.returncode < 0
    assert shared("create table if not exists t as select 2; select * from t") in (["1"], ["2"])
    assert "ladle.creation.id" not in shared.described("t")
