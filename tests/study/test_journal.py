"""No finished point is lost from an output file, and none is computed twice."""

import csv
import json
import math
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import symrep
from symrep import InputError
from symrep.study.campaigns import journal, provenance, store

POINTS = {"mu": [0, 1, 2], "n": 50, "trials": 12, "seed": 3, "jobs": 1}
# Written by symrep 0.1.0, with the commands in the tests below. Each `.partial` file is what it left of an
# interrupted campaign with another seed.
SAMPLES = Path(__file__).with_name("saved_by_0.1.0")
RIDGE = ("glm", "S=1", "sigma=0.5", "lam=0.1")


@pytest.fixture(params=["csv", "json"])
def path(request, tmp_path):
    return tmp_path / f"run.{request.param}"


def saved(path):
    """Each record as the set of its filled cells."""
    with path.open(newline="", encoding="utf-8-sig") as file:
        records = json.load(file) if path.suffix == ".json" else list(csv.DictReader(file))
    return [{(name, x) for name, x in record.items() if x not in ("", None)} for record in records]


def rewrite(path, change):
    if path.suffix == ".json":
        path.write_text(json.dumps(change(json.loads(path.read_text()))))
    else:
        records = change(pd.read_csv(path, dtype=str, keep_default_na=False).to_dict("records"))
        pd.DataFrame(records).to_csv(path, index=False)


class Interruptible:
    """A simulator that notes its points, and is interrupted at one of them."""

    def __init__(self, at=None):
        self.at, self.seen = at, set()

    def __call__(self, point, rng):
        if point["mu"] == self.at:
            raise KeyboardInterrupt
        self.seen.add(point["mu"])
        sometimes = rng.choice([1, 2, math.nan])
        return {"y": rng.normal(point["mu"]), "sometimes": sometimes, "never": math.nan, "endless": math.inf}


@pytest.fixture(scope="session")
def run(sample_mean):
    """Runs a campaign, and gives the points that it had to simulate, and its table."""

    def campaign(path, verb="simulate", at=None, **changes):
        simulator = Interruptible(at)
        table = getattr(sample_mean(simulator=simulator), verb)(**POINTS | changes, output=path)
        return simulator.seen, table

    return campaign


@pytest.mark.parametrize("verb", ["simulate", "validate"])
def test_a_rerun_completes_an_interrupted_campaign(run, path, verb):
    whole = path.with_stem("whole")
    with pytest.raises(KeyboardInterrupt):
        run(path, verb, at=2)
    assert len(saved(path)) == 2
    simulated, resumed = run(path, verb)
    assert simulated == {2}
    pd.testing.assert_frame_equal(resumed, run(whole, verb)[1], check_exact=True)
    assert path.read_text() == whole.read_text()
    assert set(path.parent.iterdir()) == {path, whole}


CAMPAIGNS = st.fixed_dictionaries(
    {
        "verb": st.sampled_from(["simulate", "validate"]),
        "mu": st.lists(st.integers(-1, 2), min_size=1, max_size=3, unique=True),
        "seed": st.sampled_from([0, 2**53, 2**53 + 1]),
        "trials": st.sampled_from([2, 3]),
        "at": st.sampled_from([None, None, 0, 1]),
        "version": st.sampled_from(["1.0", "1.00"]),
    }
)


@settings(max_examples=25)
@given(st.lists(CAMPAIGNS, min_size=2, max_size=8), st.sampled_from(["run.csv", "run.json"]))
def test_whatever_follows_a_point_stays_and_is_not_simulated_again(run, tmp_path_factory, campaigns, name):
    path, measured, expected = tmp_path_factory.mktemp("any") / name, set(), {}
    for campaign in campaigns:
        plan = {name: x for name, x in campaign.items() if name != "version"}
        kind = (campaign["seed"], campaign["trials"], campaign["version"])
        new = [mu for mu in plan["mu"] if (mu, *kind) not in measured]
        finished = new[: new.index(plan["at"])] if plan["at"] in new else new
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(provenance, "__version__", campaign["version"])
            fresh = run(None, **plan | {"at": None})[1]
            if finished != new:
                with pytest.raises(KeyboardInterrupt):
                    run(path, **plan)
            else:
                simulated, table = run(path, **plan)
                assert simulated == set(new)
                pd.testing.assert_frame_equal(table, fresh, check_exact=True, check_like=True)
        measured |= {(mu, *kind) for mu in finished}
        for mu, error in zip(plan["mu"], fresh["y_se"], strict=True):
            if (mu, *kind) in measured:
                expected[mu, *kind, plan["verb"]] = error
        records = map(dict, saved(path)) if expected else ()
        assert sorted(float(record["y_se"]) for record in records) == sorted(expected.values())


def test_one_point_of_a_finished_file_leaves_it_as_it_was(run, path):
    run(path)
    before = path.read_text()
    assert run(path, mu=1)[0] == set() and path.read_text() == before


def test_campaigns_may_share_a_file_at_the_same_time(run, path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda seed: run(path, seed=seed, mu=range(6), trials=2), range(4)))
    assert len(saved(path)) == 24


def test_a_save_that_is_put_off_does_not_wait_for_a_long_trial(sample_mean, path, monkeypatch):
    monkeypatch.setattr(journal, "_FREE_SECONDS", -0.005)
    two_are_saved, add = threading.Event(), store.add

    def noting(path, records, names):
        add(path, records, names)
        if len(records) == 2:
            two_are_saved.set()

    monkeypatch.setattr(store, "add", noting)
    model = sample_mean(simulator=lambda point, rng: {"y": point["mu"] < 2 or two_are_saved.wait(60)})
    assert model.simulate(**POINTS | {"trials": 1}, output=path)["y"].all() and len(saved(path)) == 3


@pytest.mark.parametrize("verb", ["simulate", "validate"])
@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("y_se", "abc"),
        ("y_se", ""),
        ("y_se", -1),
        ("y_se", "nan"),
        ("y_se", [1]),
        ("sometimes_trials", "1e9"),
    ],
    ids=str,
)
def test_a_point_with_a_damaged_cell_is_simulated_again(run, path, verb, name, damage):
    run(path, verb)
    before = saved(path)
    rewrite(path, lambda records: [records[0], records[1] | {name: damage}, records[2]])
    assert run(path, verb)[0] == {1} and saved(path) == before


def test_a_row_that_is_cut_short_is_not_trusted(run, tmp_path):
    path = tmp_path / "run.csv"
    run(path, seed=9)
    run(path, "validate")
    text = path.read_text()
    for cut in (3, 30, 130):
        path.write_text(text[:-cut])
        assert run(path, "validate")[0] == {2} and len(saved(path)) == 7


def test_a_file_that_a_spreadsheet_has_saved_resumes_and_keeps_its_notes(run, tmp_path):
    path = tmp_path / "run.csv"
    run(path)
    rewrite(path, lambda records: [x | {"mu": x["mu"][0], "-note": "-1, é"} for x in records])
    path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert run(path, mu=[1, 3])[0] == {3}
    assert [("-note", "-1, é") in record for record in saved(path)] == [True, True, True, False]


@pytest.mark.parametrize(
    "content",
    [b"\xff\xfe", b'{"a": 1}', b"[1]", b'[{"mu": 0', b"age,sex\n1,2\n", b"version\n1,2\n", b"[" * 10**5],
    ids=range(7),
)
def test_a_file_that_cannot_be_added_to_is_refused_before_any_trial(sample_mean, path, content):
    path.write_bytes(content)
    with pytest.raises(InputError, match="cannot add to"):
        sample_mean(simulator=(simulator := Interruptible())).simulate(**POINTS, output=path)
    assert path.read_bytes() == content and not simulator.seen


def test_other_verbs_keep_simulated_points(command, path):
    command("simulate", *RIDGE, "alpha=2,3", "p=10", "--trials", 2, "--output", path)
    before, equations = saved(path), path.with_name("equations.txt")
    for _ in range(2):
        assert command("solve", *RIDGE, "alpha=2", "p=10", "--output", path).status == 0
    assert saved(path)[:2] == before and len(saved(path)) == 3
    equations.write_text("slope = m")
    for text in (path.read_text(), path.read_text()[:-20]):
        path.write_text(text)
        for words in (["check", *RIDGE, equations, "alpha=2"], ["derive", "glm"], ["generate", "glm"]):
            assert "would be lost" in command(*words, "--output", path).err
        assert path.read_text() == text


def test_models_with_the_same_column_names_share_a_file(path, monkeypatch):
    point = {"alpha": 2, "S": 1, "sigma": 0.5, "lam": 0.1, "p": 10, "trials": 2, "output": path}
    tables = [symrep.GLM(intercept=choice).simulate(**point) for choice in (True, False)]
    monkeypatch.setattr(symrep.GLM, "measure", None)
    for choice, table in zip((True, False), tables, strict=True):
        pd.testing.assert_frame_equal(symrep.GLM(intercept=choice).simulate(**point), table, check_like=True)


@pytest.mark.parametrize("verb", ["solve", "simulate", "validate"])
def test_a_later_version_keeps_all_of_a_file_of_0_1_0(command, path, verb, monkeypatch):
    shutil.copy(SAMPLES / (verb + path.suffix), path)
    before = saved(path)
    monkeypatch.setattr(provenance, "__version__", "9.0.0")
    command("validate", *RIDGE, "alpha=2", "p=20", "--trials", 4, "--output", path)
    assert len(before) == 2 and saved(path)[:-1] == before and ("version", "9.0.0") in saved(path)[-1]


@pytest.mark.parametrize(
    ("verb", "sample", "seed"),
    [("simulate", "simulate", 0), ("validate", "validate", 0), ("simulate", "simulate.partial", 1)],
)
def test_a_campaign_of_0_1_0_resumes(command, tmp_path, path, verb, sample, seed, monkeypatch):
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    path, measure, simulated = path.with_stem(verb), symrep.GLM.measure, set()
    monkeypatch.setattr(provenance, "__version__", "0.1.0")
    monkeypatch.setattr(symrep.GLM, "measure", lambda *x: simulated.add(x[1]["alpha"]) or measure(*x))
    words = ("alpha=2,3,4", "p=20", "--trials", 4, "--seed", seed, "--jobs", 1, "--json")
    printed = command(verb, *RIDGE, *words, "--output", path).json
    old = json.loads((SAMPLES / f"{sample}.json").read_text())
    assert simulated == {4} and len(saved(path)) == 3 + 2 * seed
    for record, earlier in zip(printed, old, strict=False):
        measured = {name: x for name, x in earlier.items() if name.endswith(("_se", "_sim"))}
        assert measured.items() <= record.items()
        assert verb == "simulate" or (earlier["agrees"] and not record["agrees"])  # four trials prove nothing
