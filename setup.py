"""Builds src/wordclass/native/*.c as one abi3 extension. Without a compiler, NumPy runs."""

import os
import sysconfig
from pathlib import Path
from typing import Any

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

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

# MSVC has no pragma for an instruction set, and /fp:fast would reorder sums. So each engine's file
# gets its own /arch, and network_layer.h relaxes only its minima and maxima.
MSVC_FLAGS = ["/O2", "/std:c11", "/fp:precise"]
MSVC_X64_FLAGS = {"network_avx2.c": ["/arch:AVX2"], "network_vnni.c": ["/arch:AVX512"]}


class BuildEachFile(build_ext):
    """Gives each source file the flags of its compiler and its processor."""

    def build_extensions(self) -> None:
        compile_all, is_msvc = self.compiler.compile, self.compiler.compiler_type == "msvc"
        own = MSVC_X64_FLAGS if is_msvc and self.plat_name == "win-amd64" else {}

        def compile_each(sources: list[str], **options: Any) -> list[str]:
            objects = []
            for source in sources:
                flags = (MSVC_FLAGS if is_msvc else UNIX_FLAGS) + own.get(Path(source).name, [])
                objects += compile_all([source], **options | {"extra_postargs": flags})
            return objects

        self.compiler.compile = compile_each
        super().build_extensions()


# A free-threaded Python has no stable ABI, so it gets the NumPy engine.
STABLE_ABI = not sysconfig.get_config_var("Py_GIL_DISABLED")

CORE = Extension(
    "wordclass.native._core",
    [path.as_posix() for path in sorted(NATIVE.glob("*.c"))],
    depends=[path.as_posix() for path in sorted(NATIVE.glob("*.h"))],
    define_macros=[("Py_LIMITED_API", "0x030B0000")],
    py_limited_api=True,
    optional=not REQUIRE_C,
)

setup(
    cmdclass={"build_ext": BuildEachFile},
    ext_modules=[CORE] if STABLE_ABI else [],
    options={"bdist_wheel": {"py_limited_api": "cp311"}} if STABLE_ABI else {},
)
