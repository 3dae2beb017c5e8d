"""How much memory a simulation may take before the system refuses it or ends the process."""

import contextlib
import math
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import psutil

_MEMBERSHIP = Path("/proc/self/cgroup")
_GROUPS = Path("/sys/fs/cgroup")
# In each version of cgroups: the folder, the limit's file, the usage's file, and the prefix in memory.stat.
_VERSION_1 = ("memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_")
_VERSION_2 = ("", "memory.max", "memory.current", "")


def shared() -> float:
    """Bytes for this process and its workers together: on this machine, and within its container or job."""
    return min([psutil.virtual_memory().available, *_left_in_groups()])


def for_one_process() -> float:
    """`ulimit -v` and `ulimit -d` hold for each process apart."""
    left, process = shared(), psutil.Process()
    if hasattr(process, "rlimit"):
        used = process.memory_info()
        for resource, taken in ((psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data)):
            if (limit := process.rlimit(resource)[0]) != psutil.RLIM_INFINITY:
                left = min(left, max(0, limit - taken))
    return left


def _left_in_groups() -> Iterator[float]:
    """A process is bound by its own control group and by each one above it."""
    for line in _MEMBERSHIP.read_text().splitlines() if _MEMBERSHIP.exists() else ():
        _, controllers, group = line.split(":", 2)
        if not controllers or "memory" in controllers.split(","):
            mount, *files = _VERSION_1 if controllers else _VERSION_2
            own = PurePosixPath(group.lstrip("/"))
            yield from (_left_in(_GROUPS / mount / folder, *files) for folder in (own, *own.parents))


def _left_in(folder: Path, limit_file: str, usage_file: str, prefix: str) -> float:
    left = math.inf
    with contextlib.suppress(OSError, ValueError):  # the group is hidden from us, or its limit is "max"
        left = int((folder / limit_file).read_text())
        counts = dict(line.split() for line in (folder / "memory.stat").read_text().splitlines())
        # Cached files count as used, but give way.
        cached = sum(int(counts.get(prefix + name, 0)) for name in ("active_file", "inactive_file"))
        left -= int((folder / usage_file).read_text()) - cached
    return max(0, left)
