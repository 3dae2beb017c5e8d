"""Kernels compiled as the C export compiles them, which takes a tenth of numba's time. The runtime is built once."""

import ast
import ctypes
import inspect
import itertools
import os
import re
import subprocess

from symrep.export.c import HELPERS
from symrep.export.definitions import Source, flattened
from symrep.export.expressions import INT, PROVIDED, VECTOR
from symrep.export.program import filled
from symrep.export.translation import Translator
from symrep.numeric import runtime

# The driver passes bare pointers, and no kernel asks for their lengths.
ENTRY = "void entry(double *s, double *w, long n) { kernel((Vector) {s, 0}, (Vector) {w, 0}, n); }"


class Compiler:
    def __init__(self, folder):
        self._folder, self._numbers = folder, itertools.count()
        source, names = (
            Source(inspect.getsource(runtime)),
            [n for n in vars(runtime) if not n.startswith("_")],
        )
        definitions = flattened([found for name in names for found in source.reached(name, PROVIDED)], ())
        self._translator = translator = Translator(definitions, {})
        for definition in definitions:
            if isinstance(definition.node, ast.FunctionDef):
                translator.function(definition.node.name, [VECTOR] * len(definition.node.args.args))
            elif definition.names[0] in names:
                translator.constant(definition.names[0])
        includes = [f"#include <{name}.h>" for name in ("math", "stdbool", "stdlib")]
        constants = [f"#define {name} {value}" for name, value in translator.constants.items()]
        head = [*includes, *constants, filled("arrays"), *HELPERS.values()]
        shared = [re.sub("^static ", "", text, flags=re.MULTILINE) for text in translator.functions.values()]
        self._runtime = self._load("cc", [*head, *shared], "-O2", "-fno-semantic-interposition")
        signatures = [
            re.search("^static (.*)", text, re.MULTILINE)[1] for text in translator.functions.values()
        ]
        self._head = [*head, *(f"{signature};" for signature in signatures)]

    def address(self, source):
        translator = self._translator
        translator.definitions["kernel"] = Source(source).definitions["kernel"]
        translator.function("kernel", [VECTOR, VECTOR, INT])
        code = translator.functions.pop("kernel")
        library = self._load(os.environ.get("CC", "cc"), [*self._head, code, ENTRY], mode=ctypes.RTLD_LOCAL)
        return ctypes.cast(library.entry, ctypes.c_void_p).value

    def _load(self, compiler, lines, *flags, mode=ctypes.RTLD_GLOBAL):
        path = self._folder / f"library{next(self._numbers)}.c"
        path.write_text("\n".join(lines))
        subprocess.run(
            [compiler, *flags, "-shared", "-fPIC", path, "-o", path.with_suffix(".so"), "-lm"], check=True
        )
        return ctypes.CDLL(path.with_suffix(".so"), mode)
