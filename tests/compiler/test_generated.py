import importlib.util
import shutil
import sys
from pathlib import Path

import pytest

import symrep
from symrep.compiler import shipped
from symrep.compiler.formula import Formula


@pytest.fixture
def script(tmp_path, monkeypatch):
    """scripts/generate.py, writing one formula's kernels to a folder of its own."""
    spec = importlib.util.spec_from_file_location(
        "generate", Path(__file__).parents[2] / "scripts" / "generate.py"
    )
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    monkeypatch.setattr(module, "FOLDER", tmp_path)
    for name in module.BUILT_IN:
        monkeypatch.setattr(
            f"symrep.models.{name}.model.shipped", lambda: {"quartic": Formula("y**4", "y")}, raising=False
        )

    def run(*flags):
        monkeypatch.setattr(sys, "argv", ["generate.py", *flags])
        return module.main()

    return run


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_text(path.read_text().replace("12.0", "13.0")),
        lambda path: path.unlink(),
        lambda path: path.with_name("left_over.py").write_text(""),
    ],
    ids=["edited", "missing", "left over"],
)
def test_stale_files_fail_the_check_until_they_are_written_again(script, tmp_path, capsys, damage):
    assert (script("--check"), script(), script("--check")) == (1, 0, 0)
    capsys.readouterr()
    damage(next(tmp_path.glob("*/quartic_jet.py")))
    assert script("--check") == 1
    assert "stale: run scripts/generate.py" in capsys.readouterr().out
    assert (script(), script("--check")) == (0, 0)


def test_shipped_kernels_are_passed_over_once_a_free_energy_is_edited(tmp_path, monkeypatch):
    key = symrep.GLM("huber").theory.key
    assert shipped.find(key) == shipped.FOLDER / "glm" / "huber_ridge.py"
    shutil.copytree(shipped.PACKAGE / "models", tmp_path / "models")
    monkeypatch.setattr(shipped, "PACKAGE", tmp_path)
    monkeypatch.setattr(shipped, "_files", shipped._files.__wrapped__)
    assert shipped.find(key)
    laws = tmp_path / "models" / "regression" / "rows.py"
    laws.write_text(laws.read_text().replace("(2 * step)", "step"))
    assert shipped.find(key) is None
