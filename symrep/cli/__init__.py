"""The `symrep` command. Exit status: 0 success; 1 unsolved, or a verdict or check failed; 2 bad input."""

import gc
import io
import os
import sys
from collections.abc import Sequence

from symrep.cli import interruption
from symrep.errors import InputError, UnsolvedError


class _StandardOutput(io.TextIOWrapper):
    """Reports a full disk, or any other fault in writing, as it happens."""

    def write(self, text: str) -> int:
        try:
            count = super().write(text)
            self.flush()
        except OSError as error:
            # Python would flush again at exit, and fail again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
            if isinstance(error, BrokenPipeError):
                raise
            raise InputError(f"cannot write to standard output: {error.strerror}") from None
        return count


def main(words: Sequence[str] | None = None) -> int:
    """Run a command. With no `words`, this is the process's own entry point, and takes over its signals."""
    if words is not None:
        return _reported(words)
    interruption.watch()
    # A column's name may be in any script, whatever the locale.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout = _StandardOutput(
            io.BufferedWriter(io.FileIO(sys.stdout.fileno(), "w", closefd=False)), encoding="utf-8"
        )
    # Start-up makes some 200,000 objects that live to the end: do not search them for garbage meanwhile.
    gc.set_threshold(500_000)
    try:
        status = _reported(sys.argv[1:])
    except BrokenPipeError:
        status = 141  # what a shell reports of a process that SIGPIPE ended
    except BaseException:
        # Whatever was running may have turned the interruption into an error of its own.
        if not interruption.received:
            raise
        status = interruption.announce()
    gc.freeze()
    return status


def _reported(words: Sequence[str]) -> int:
    """The command's exit status, with one line on standard error for an expected failure."""
    from symrep.cli.commands import run

    try:
        return run(list(words))
    except (InputError, UnsolvedError, MemoryError) as error:
        if interruption.received:
            raise
        cause = f"out of memory. {error}".strip() if isinstance(error, MemoryError) else error
        print(f"symrep: {cause}", file=sys.stderr)
        return 1 if isinstance(error, UnsolvedError) else 2
