"""Runs one target under libFuzzer, guided by the coverage of wordclass's Python. See fuzz/run.

A target is a module with `seeds()`, `TOKENS` to splice in, and `check(data, folder)`, which may
raise `wordclass.Error` and nothing else.
"""

import faulthandler
import os
import shutil
import signal
import sys
import tempfile
import time
import warnings
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import atheris

HANG_SECONDS = 30  # of processor time, so that a busy machine raises no false alarm


def main(name: str, seconds: str, corpus: str, *flags: str) -> None:
    warnings.simplefilter("ignore")
    faulthandler.register(signal.SIGVTALRM, chain=True)
    target = import_module(name)
    import wordclass.native

    assert wordclass.native.available_engines() != ["numpy"], "the C code was not built"
    folder = Path(tempfile.mkdtemp())
    if Path(corpus).is_dir():
        for number, seed in enumerate(target.seeds()):
            Path(corpus, f"seed-{number}").write_bytes(seed)
    spelt = ("".join(f"\\x{byte:02x}" for byte in token.encode()) for token in target.TOKENS)
    (folder / "tokens").write_text("".join(f'"{token}"\n' for token in spelt))
    runs, started = 0, time.process_time()

    def run(data: bytes) -> None:
        nonlocal runs
        signal.setitimer(signal.ITIMER_VIRTUAL, HANG_SECONDS)
        with suppress(wordclass.Error):
            target.check(data, folder)
        runs += 1
        if (spent := time.process_time() - started) > float(seconds):
            print(f"{name}: {runs:,} inputs in {spent:.0f} s of processor time, no failure")
            sys.stdout.flush()
            shutil.rmtree(folder)
            os._exit(0)  # libFuzzer takes any other exit for a crash

    own = [f"-dict={folder / 'tokens'}", "-max_len=2000", "-rss_limit_mb=3000", "-verbosity=0"]
    own.append("-report_slow_units=1000")  # by the clock, which HANG_SECONDS does better
    atheris.Setup([sys.argv[0], corpus, *own, *flags], run)
    atheris.Fuzz()


if __name__ == "__main__":
    with atheris.instrument_imports(include=["wordclass"]):
        main(*sys.argv[1:])
