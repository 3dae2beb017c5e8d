import math
import os
import socket
import sys
import threading
import time

import pandas as pd
import pytest
import sympy as sp
import threadpoolctl

import symrep
from symrep import InputError, UnsolvedError
from symrep.study.campaigns import campaign, workers

POINTS = {"mu": [0, 1, 2], "n": 50, "trials": 12, "seed": 3}
LOOPBACK = {"threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}


def test_means_and_standard_errors(sample_mean):
    [row] = sample_mean().simulate(mu=3, n=25, trials=2500).to_dict("records")
    assert row["y_se"] == pytest.approx(0.2 / 50, rel=0.05)
    assert row["y"] == pytest.approx(3, abs=3 * row["y_se"])


def test_a_point_depends_on_the_seed_and_not_on_the_grid(sample_mean):
    among_others = sample_mean().simulate(**POINTS)
    assert sample_mean().simulate(**POINTS | {"mu": 2})["y"][0] == among_others["y"][2]
    assert sample_mean().simulate(**POINTS | {"seed": 4})["y"][2] != among_others["y"][2]
    assert len(set(among_others["y_se"].round(9))) == 3


def test_undefined_results_are_left_out_of_the_mean(sample_mean):
    model = sample_mean(simulator=lambda point, rng: {"y": rng.choice([2, math.nan]), "never": math.nan})
    [row] = model.simulate(mu=0, n=1).to_dict("records")
    assert row["y"] == 2 and 35 < row["y_trials"] < 65 and math.isnan(row["never"])


def test_workers_give_the_same_numbers_with_one_thread_each(sample_mean):
    parent = os.getpid()

    def simulator(point, rng):
        threads = max(library["num_threads"] for library in threadpoolctl.threadpool_info())
        return {"y": rng.normal(point["mu"]), "threads": threads, "away": os.getpid() != parent}

    model = sample_mean(simulator=simulator)
    here, away = model.simulate(**POINTS), model.simulate(**POINTS, jobs=2)
    assert (set(here.pop("away")), set(away.pop("away")), set(away["threads"])) == ({0}, {1}, {1})
    pd.testing.assert_frame_equal(here, away, check_exact=True)


def test_a_long_job_moves_to_workers_by_itself(sample_mean, monkeypatch):
    monkeypatch.setattr(campaign, "_START_UP_SECONDS", 0)
    monkeypatch.setattr(campaign.loky, "cpu_count", lambda: 2)
    parent, lock = os.getpid(), threading.Lock()
    assert (
        sample_mean(simulator=lambda point, rng: {"y": os.getpid() != parent}).simulate(**POINTS)["y"][2] == 1
    )

    bound_to_this_process = sample_mean(simulator=lambda point, rng: {"y": lock.locked()})
    assert len(bound_to_this_process.simulate(**POINTS)) == 3
    with pytest.raises(InputError, match="cannot be sent to workers"):
        bound_to_this_process.simulate(**POINTS, jobs=2)


def test_a_worker_that_dies_is_reported(sample_mean):
    with pytest.raises(UnsolvedError, match="worker process died"):
        sample_mean(simulator=lambda point, rng: os._exit(1)).simulate(**POINTS, jobs=2)


def test_a_cluster_that_loses_a_worker_gives_the_same_numbers(sample_mean, tmp_path):
    distributed = pytest.importorskip("distributed")
    parent, fuse = os.getpid(), tmp_path / "fuse"
    fuse.touch()

    def simulator(point, rng):
        if os.getpid() != parent and point["mu"] == 1 and fuse.exists():
            fuse.unlink(missing_ok=True)
            os._exit(1)
        time.sleep(0.002)
        return {"y": rng.normal(point["mu"])}

    model, typed = sample_mean(simulator=simulator), symrep.GLM(loss="(y - u)**2/2", penalty="lam*b**2/2")
    point = {"alpha": 2, "S": 1, "sigma": 0.5, "lam": 0.1, "p": 40, "trials": 4}
    fine = {"mu": 20, "n": 50, "resolution": 0.1}
    expected = typed.simulate(**point, jobs=1)
    with distributed.LocalCluster(n_workers=2, **LOOPBACK, local_directory=str(tmp_path)) as cluster:
        found = model.simulate(**POINTS, scheduler=cluster.scheduler_address)
        resolved = model.validate(**fine, scheduler=cluster.scheduler_address)
        with distributed.Client(cluster) as client:
            pd.testing.assert_frame_equal(
                typed.simulate(**point, scheduler=client), expected, check_exact=True
            )
    assert not fuse.exists()
    pd.testing.assert_frame_equal(resolved, model.validate(**fine, jobs=1), check_exact=True)
    pd.testing.assert_frame_equal(found, model.simulate(**POINTS, jobs=1), check_exact=True)


def test_a_scheduler_that_does_not_answer(sample_mean, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="cannot reach a Dask scheduler"):
            sample_mean().simulate(**POINTS, scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")


def test_a_job_too_large_for_memory_is_refused_with_the_estimate(sample_mean):
    model = sample_mean()
    model.memory = lambda point: 8.0 * point["n"]
    with pytest.raises(InputError, match=r"about 8e\+06 GB of memory"):
        model.simulate(mu=0, n=[10, 1e15])
    with pytest.raises(InputError, match=r"trials would need about 1e\+09 GB"):
        model.simulate(mu=0, n=1, trials=1e15)


@pytest.mark.parametrize(
    ("simulator", "message"),
    [
        (None, "no simulator"),
        (lambda point, rng: 1.0, "must return a mapping"),
        (lambda point, rng: {"y": point["size"]}, "KeyError: 'size'"),
        (lambda point, rng: {"mu": 1}, "uses the name mu"),
    ],
)
def test_faulty_simulators(sample_mean, simulator, message):
    with pytest.raises(InputError, match=message):
        sample_mean(simulator=simulator).simulate(mu=0, n=1)


def test_a_cluster_with_other_code_is_refused(sample_mean, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    helper = tmp_path / "cluster_helper.py"
    helper.write_text("SHIFT = 0")
    monkeypatch.syspath_prepend(tmp_path)

    def simulator(point, rng):
        import cluster_helper

        return {"y": cluster_helper.SHIFT}

    model = symrep.Model(sp.Symbol("y") ** 2, {sp.Symbol("y"): 0}, simulator=simulator)
    with (
        distributed.LocalCluster(n_workers=1, **LOOPBACK, local_directory=str(tmp_path)) as cluster,
        distributed.Client(cluster) as client,
    ):
        assert model.simulate(trials=2, scheduler=client)["y"].item() == 0
        helper.write_text("SHIFT = 10")
        with pytest.raises(InputError, match="another version of the module cluster_helper"):
            model.simulate(trials=2, scheduler=client)
        client.run(lambda: setattr(sys.modules["symrep"], "__version__", "0.0.1"))
        with pytest.raises(InputError, match=r"a worker has symrep 0\.0\.1"):
            sample_mean().simulate(**POINTS, scheduler=client, output=tmp_path / "run.csv")
        client.run(lambda: sys.modules.update(symrep=None))
        with pytest.raises(InputError, match="a worker has no symrep"):
            sample_mean().simulate(**POINTS, scheduler=client)
    assert not (tmp_path / "run.csv").exists()
