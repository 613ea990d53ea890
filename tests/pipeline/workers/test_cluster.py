"""One real cluster of two workers, on the loopback address.

Work that a test makes up is a nested function, which Ray sends whole: workers cannot import this.
"""

import importlib.util
import itertools
import json
import os
import secrets
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from made_corpora import FakeClock, Server, book, catalogue, contents, listing, paper, snapshot

import unshuffle
from unshuffle.cli import demo
from unshuffle.cli.main import main
from unshuffle.models.folder import Manifest, Mix, write_manifest
from unshuffle.models.loading import SHIPPED
from unshuffle.pipeline.workers.cluster.connection import _end_leftovers, connected
from unshuffle.pipeline.workers.mapping import PoolError, map_in_order
from unshuffle.pipeline.workers.opening import open_pool

pytestmark = pytest.mark.skipif(
    importlib.util.find_spec("ray") is None or os.name == "nt", reason="needs Ray, and signals"
)

SENTENCES = ["She poured the tea.", "She lit the stove.", "The kettle boiled.", "She drank it."]
TEXTS = [[*SENTENCES, f"It was day {number}."] for number in range(12)]
FAST = ["--model", "fast"]
DUTCH = [
    "De oude visser verliet de haven voor zonsopgang, zonder iets tegen zijn vrouw te zeggen.",
    "Rond de middag stak er een storm op, en de golven sloegen over zijn boot.",
    "Hij kwam 's avonds terug met gescheurde netten, maar het hele dorp wachtte op de kade.",
] * 3
# A process that is started in the background, as CI may be, is born deaf to Ctrl-C.
INTERRUPTIBLE = """
import runpy, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
runpy.run_module("unshuffle", run_name="__main__")
"""


@pytest.fixture(scope="module", autouse=True)
def ray(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("unshuffle.pipeline.workers.cluster.connection.usable_cores", lambda: 2)
        patch.setenv("RAY_AUTH_TOKEN", secrets.token_hex())  # or Ray stores one in the home folder
        # Too long a path for Ray's sockets.
        patch.setattr("tempfile.tempdir", str(tmp_path_factory.mktemp("long" * 20)))
        with connected("local"):
            import ray

            files = Path(ray.get_runtime_context().get_temp_dir())
            started = [each for each in descendants() if each.name() in ("gcs_server", "raylet")]
            yield ray
    assert not ray.is_initialized() and not files.exists()
    assert [process.is_running() for process in started] == [False, False]


def descendants():
    import psutil

    return psutil.Process().children(recursive=True)


def open_sockets(process):
    return process.as_dict(["net_connections"], ad_value=[])["net_connections"]


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    """Gives a command's status, output and errors."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: (main([*map(str, arguments)]), *capfd.readouterr())


def write_rows(rows, end=""):
    Path("rows.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows) + end)


def killer(folder):
    """Makes a function that kills the worker that calls it, the first `times` times."""
    driver = os.getpid()

    def die(times):
        assert os.getpid() != driver
        if len(list(folder.glob("killed-*"))) < times:
            (folder / f"killed-{os.getpid()}").touch()
            os.kill(os.getpid(), signal.SIGKILL)

    return die


def test_a_local_cluster_keeps_to_itself(ray):
    assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
    running = [each.as_dict(["cmdline"])["cmdline"] or [] for each in descendants()]
    commands = " ".join(itertools.chain(*running))
    # The second is the process that would ask the clouds' metadata addresses.
    assert "gcs_server" in commands and "dashboard.py" not in commands
    sockets = [each for process in descendants() for each in open_sockets(process)]
    hosts = {end.ip.removeprefix("::ffff:") for s in sockets for end in (s.laddr, s.raddr) if end}
    assert hosts == {"127.0.0.1"}
    assert ray.get(ray.remote(lambda: os.environ["RAY_USAGE_STATS_ENABLED"]).remote()) == "0"
    assert "RAY_DEDUP_LOGS_SKIP_REGEX" not in os.environ


def test_what_a_broken_start_leaves_is_ended_and_nothing_else(ray, tmp_path):
    command = ["sh", "-c", "sleep 60 & echo started; wait", str(tmp_path)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as leftover:
        leftover.stdout.readline()
        _end_leftovers(str(tmp_path))
        leftover.communicate(timeout=30)  # which waits for `sleep` to let go of the pipe too
    assert leftover.returncode == -signal.SIGKILL and ray.nodes()[0]["Alive"]


def test_two_workers_work_at_once(tmp_path):
    def meet(_):
        import time

        (tmp_path / str(os.getpid())).touch()
        deadline = time.monotonic() + 120
        while len(os.listdir(tmp_path)) < 2 and time.monotonic() < deadline:
            time.sleep(0.02)
        return os.getpid()

    with open_pool("auto") as pool:
        workers = {worker for _, worker in map_in_order(pool, meet, range(2))}
    assert len(workers - {os.getpid()}) == 2


def test_order_prints_what_one_process_prints(run):
    write_rows([*TEXTS, DUTCH, {"id": 7}, DUTCH, {"id": 8, "abstract": "It rose. It fell."}], "{")
    status, out, err = alone = run("order", "rows.jsonl", *FAST)
    assert (status, out.count("\n"), err.count("warning"), err.count(", line ")) == (1, 15, 1, 2)

    *printed, said = run("order", "rows.jsonl", *FAST, "--ray", "auto")
    # A warning from a thread comes when it will.
    assert (*printed, sorted(said.splitlines())) == (*alone[:2], sorted(err.splitlines()))


def test_evaluate_gives_what_one_process_gives(run):
    write_rows({"sentences": text} for text in TEXTS)
    results = []
    for name, flags in {"alone": FAST, "shared": [*FAST, "--ray", "auto"]}.items():
        _, out, _ = run("evaluate", "rows.jsonl", "--json", "--save-predictions", name, *flags)
        results.append((json.loads(out) | {"texts_per_second": 0}, Path(name).read_bytes()))
    assert results[0] == results[1] and results[0][0]["texts"] == 12


def test_an_endless_stream_is_read_only_a_little_ahead():
    taken = itertools.count()
    results = unshuffle.order_many((SENTENCES for _ in taken), model="fast", ray="auto")
    assert list(itertools.islice(results, 3)) == [unshuffle.order(SENTENCES, model="fast")] * 3
    results.close()
    assert next(taken) <= 3 + 8


def test_a_model_reaches_workers_that_cannot_see_its_folder(tmp_path):
    folder = shutil.copytree(SHIPPED / "book", tmp_path / "mine")
    manifest = json.loads((folder / "model.json").read_text())
    (folder / "model.json").write_text(json.dumps(manifest | {"calibrations": {}}))
    chapters = [chapter.text for chapter in demo.story()[:4]]
    [shipped] = unshuffle.order_many([chapters], "chapter")
    [mine] = unshuffle.order_many([chapters], "chapter", model=folder)

    def texts():
        shutil.rmtree(folder)
        yield from [chapters] * 3

    assert list(unshuffle.order_many(texts(), "chapter", model=folder, ray="auto")) == [mine] * 3
    assert mine != shipped


def test_a_users_own_model_and_a_list_reach_the_workers():
    model = [(unshuffle.PairModel(lambda a, b: len(b) - len(a), "before"), 2), ("fast", 0.1)]
    texts = ["It is so cold.", "It is.", "It is so."]
    results = list(unshuffle.order_many([texts] * 2, model=model, ray="auto"))
    assert results == [unshuffle.order(texts, model=model)] * 2


def test_an_ensembles_parts_travel_with_it(tmp_path):
    for name in ("whole/inside", "beside"):
        shutil.copytree(SHIPPED / "book", tmp_path / name)
    mixes = {"sentence": [Mix({"inside": 0.5, "../beside": 0.25})]}
    write_manifest(tmp_path / "whole", Manifest("whole", "ensemble", mixes=mixes))
    texts, model = ["It is so cold.", "It is.", "It is so."], tmp_path / "whole"
    results = list(unshuffle.order_many([texts], model=model, ray="auto"))
    assert results == [unshuffle.order(texts, model=model)]


def test_a_worker_loads_a_model_once():
    with open_pool("auto") as pool:
        shared = pool.share(SHIPPED / "book")

        def load(_):
            from unshuffle.models.loading import load_model

            model = load_model("chapter", Path(shared), threads=1)
            model.uses = getattr(model, "uses", 0) + 1
            return os.getpid(), model.uses

        assert len({use for _, use in map_in_order(pool, load, range(12))}) == 12


@pytest.mark.parametrize("model", [".", SHIPPED / "minilm"])
def test_a_wrong_model_is_called_by_the_name_that_was_given(run, model):
    write_rows([{"chapters": SENTENCES}])
    alone = run("order", "rows.jsonl", "--model", model)
    assert alone[0] == 1 and f" {model} " in alone[2]
    assert run("order", "rows.jsonl", "--model", model, "--ray", "auto") == alone


def test_a_worker_with_another_version_is_refused(run, monkeypatch):
    monkeypatch.setattr("unshuffle.pipeline.workers.cluster.pool.installed_version", lambda: "9.9")
    write_rows(TEXTS)
    status, out, err = run("order", "rows.jsonl", "--ray", "auto")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert f"has unshuffle {unshuffle.__version__} (" in err and "this machine has 9.9" in err


def test_a_worker_that_lacks_the_code_is_refused():
    with open_pool("auto") as pool, pytest.raises(PoolError, match="Install the same copy"):
        list(map_in_order(pool, write_rows, [[]]))


def test_a_fault_in_the_work_is_raised_as_itself():
    with open_pool("auto") as pool, pytest.raises(ZeroDivisionError, match="Traceback"):
        list(map_in_order(pool, lambda number: 1 / number, [0]))


def test_a_second_connection_is_refused(ray):
    with pytest.raises(PoolError, match="already connected"):
        next(unshuffle.order_many(TEXTS, ray=ray.get_runtime_context().gcs_address))


def test_a_mirror_is_asked_no_faster_by_a_cluster(run, monkeypatch):
    clock = FakeClock()
    monkeypatch.setattr("unshuffle.cli.corpus.Clock", lambda: clock)
    with Server(clock) as server:
        server.files = {f"cache/epub/{n}/pg{n}.txt": book(n % 6).encode() for n in range(1, 9)}
        server.files["pg_catalog.csv"] = catalogue(map(listing, range(1, 9)))
        for name, flags in {"alone": [], "shared": ["--ray", "auto"]}.items():
            assert run("corpus", "gutenberg", server.address, "-o", name, *flags)[0] == 0
        server.shutdown()
    assert contents(Path("shared/novels")) == contents(Path("alone/novels"))
    assert [request.time for request in server.requests] == list(range(2, 38, 2))


def test_a_killed_worker_costs_no_row_and_repeats_none(run, monkeypatch, tmp_path):
    write_rows(TEXTS)
    alone = run("order", "rows.jsonl", *FAST)
    die = killer(tmp_path)

    def answer(line, **settings):
        from unshuffle.cli.many.running import _answer

        die(times=line.number == 6)
        return _answer(line, **settings)

    monkeypatch.setattr("unshuffle.cli.many.running._answer", answer)
    assert run("order", "rows.jsonl", *FAST, "--ray", "auto") == alone
    assert len(list(tmp_path.glob("killed-*"))) == 1


def test_a_row_that_kills_every_worker_is_a_bad_row(run, monkeypatch, tmp_path):
    die = killer(tmp_path)

    def answer(line, **_):
        from unshuffle.cli.many.running import _Answer

        die(times=9 * (line.number == 2))
        return _Answer(b"%d\n" % line.number, None)

    monkeypatch.setattr("unshuffle.cli.many.running._answer", answer)
    write_rows(TEXTS[:4])
    status, out, err = run("order", "rows.jsonl", "--ray", "auto")
    assert (status, out) == (1, "1\n3\n4\n")
    assert err.startswith("unshuffle: rows.jsonl, line 2: Every worker that took it died")
    assert len(list(tmp_path.glob("killed-*"))) == 3


def test_a_corpus_stops_at_a_deadly_record_and_can_go_on(run, monkeypatch, tmp_path):
    die = killer(tmp_path)

    def judge(record, filters):
        from unshuffle.research.corpora.arxiv import abstract

        die(times=2 * (record.name == "line 15"))
        return abstract.judge(record, filters)

    Path("papers.json").write_bytes(snapshot(paper(f"1501.{n % 50:05}") for n in range(60)))
    alone = run("corpus", "arxiv", "papers.json", "-o", "alone")
    monkeypatch.setattr("unshuffle.research.corpora.arxiv.snapshot.BATCH", 10)
    monkeypatch.setattr("unshuffle.research.corpora.arxiv.plan.judge", judge)
    command = ["corpus", "arxiv", "papers.json", "-o", "shared", "--ray", "auto"]
    with monkeypatch.context() as patch:
        patch.setattr("unshuffle.pipeline.workers.cluster.pool.TRIES", 1)
        status, _, err = run(*command)
    assert status == 2 and "Stopped at line 11 to line 20: Every worker" in err

    # This time the worker is killed once, and another takes over.
    status, out, err = run(*command)
    assert (status, out) == alone[:2] and "Going on" in err
    assert contents(Path("shared/abstracts")) == contents(Path("alone/abstracts"))
    assert len(list(tmp_path.glob("killed-*"))) == 2


def test_workers_that_always_die_stop_the_run(monkeypatch, tmp_path):
    monkeypatch.setattr("unshuffle.pipeline.workers.cluster.pool.TRIES", 1)
    monkeypatch.setattr("unshuffle.pipeline.workers.cluster.pool._MOST_DEADLY_JOBS", 2)
    with open_pool("auto") as pool, pytest.raises(PoolError, match="keep dying"):
        list(map_in_order(pool, killer(tmp_path), [9, 9]))


def test_another_process_joins_by_address_and_leaves_on_ctrl_c(ray, tmp_path):
    # A single piece needs no model, and the results are more than a pipe holds.
    (tmp_path / "rows.jsonl").write_text(f'["{"Ann woke. " * 500}"]\n' * 100)
    address = ray.get_runtime_context().gcs_address
    command = [sys.executable, "-c", INTERRUPTIBLE, "order", "rows.jsonl", "--ray", address]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        try:
            assert json.loads(process.stdout.readline())["line"] == 1
            process.send_signal(signal.SIGINT)
            _, err = process.communicate(timeout=120)
        finally:
            process.kill()
    assert (process.returncode, err.strip()) == (130, b"unshuffle: interrupted")
    assert ray.is_initialized() and ray.nodes()[0]["Alive"]
