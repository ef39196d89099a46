"""Builds each src/wordclass/native/_*.c as an abi3 extension. Without a compiler, NumPy runs."""

import os
import sys
import sysconfig
from pathlib import Path

from setuptools import Extension, setup

NATIVE = Path("src/wordclass/native")

# Makes a failed compilation fail the build, where it would otherwise give a slow install.
REQUIRE_C = os.environ.get("WORDCLASS_REQUIRE_C") == "1"

# Every engine must round alike, so no fused multiply-add and no reordered sums. The next three
# flags let the compiler vectorise minima and maxima.
UNIX_FLAGS = [
    "-O3",
    "-funroll-loops",
    "-g0",
    "-ffp-contract=off",
    "-ffinite-math-only",
    "-fno-signed-zeros",
    "-fno-trapping-math",
    "-fvisibility=hidden",
]

# A free-threaded Python has no stable ABI, so it gets the NumPy engine.
STABLE_ABI = not sysconfig.get_config_var("Py_GIL_DISABLED")

setup(
    ext_modules=[
        Extension(
            f"wordclass.native.{module.stem}",
            [path.as_posix() for path in (module, *sorted(NATIVE.glob(f"{module.stem[1:]}_*.c")))],
            depends=[path.as_posix() for path in sorted(NATIVE.glob("*.h"))],
            define_macros=[("Py_LIMITED_API", "0x030B0000")],
            extra_compile_args=["/O2", "/std:c11"] if sys.platform == "win32" else UNIX_FLAGS,
            py_limited_api=True,
            optional=not REQUIRE_C,
        )
        for module in sorted(NATIVE.glob("_*.c"))
        if STABLE_ABI
    ],
    options={"bdist_wheel": {"py_limited_api": "cp311"}} if STABLE_ABI else {},
)
