import subprocess
import sys

import pytest

from symrep.study.campaigns import memory

MB = 10**6


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/job/step", {"job/memory.max": 9 * MB, "job/step/memory.max": "max"}, 9 * MB),
        ("0::/job/step", {"job/memory.max": 9 * MB, "job/step/memory.max": 5 * MB}, 5 * MB),
        (
            "0::/",
            {"memory.max": 9 * MB, "memory.current": 7 * MB, "memory.stat": f"inactive_file {MB}"},
            3 * MB,
        ),
        ("4:cpu,memory:/job/step\n0::/", {"memory/job/memory.limit_in_bytes": 9 * MB}, 9 * MB),
        ("4:memory:/hidden/by/a/container", {"memory/memory.limit_in_bytes": 9 * MB}, 9 * MB),
    ],
)
def test_each_control_group_above_the_process_binds_it(tmp_path, monkeypatch, membership, files, expected):
    for name, content in (files | {"membership": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    monkeypatch.setattr(memory, "_GROUPS", tmp_path)
    monkeypatch.setattr(memory, "_MEMBERSHIP", tmp_path / "membership")
    assert memory.shared() == memory.for_one_process() == expected


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces these limits")
@pytest.mark.parametrize("flag", ["-v", "-d"])
def test_a_simulation_past_a_ulimit_is_refused_before_it_starts(flag):
    point = "alpha=2 S=1 sigma=0.5 lam=0.1 p=7000 --trials 1"
    line = f'ulimit {flag} 3000000 && exec "$0" -m symrep simulate glm {point}'
    done = subprocess.run(["sh", "-c", line, sys.executable], capture_output=True, text=True)
    assert done.returncode == 2 and "would need about 3.92 GB" in done.stderr
