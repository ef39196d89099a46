"""Builds the package, and installs it every way that the docs give, outside the checkout."""

import os
import shlex
import shutil
import subprocess
import sys
import tarfile
import zipfile
from email import message_from_bytes
from pathlib import Path

import pytest

pytestmark = pytest.mark.install

SMOKE = Path(__file__).with_name("smoke.py")
OTHER_PYTHONS = [f"3.{minor}" for minor in (11, 12, 13) if minor != sys.version_info.minor]


def run(*command, cwd=None, **variables):
    # None of the caller's settings may choose the engine, or let the checkout be imported.
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("WORDCLASS_", "PYTHONPATH", "GIT_DIR", "GIT_INDEX"))
    }
    done = subprocess.run(
        command, cwd=cwd, env=inherited | variables, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def pip(tmp_path_factory):
    """pip keeps a wheel that it builds under its source's path, so each run gets a new cache."""
    return [sys.executable, "-m", "pip", "--quiet", "--cache-dir", tmp_path_factory.mktemp("cache")]


@pytest.fixture(scope="module")
def repository(pytestconfig, tmp_path_factory, program):
    """A new git repository of the working tree, without the files that git ignores."""
    git, root, copy = program("git"), pytestconfig.rootpath, tmp_path_factory.mktemp("repository")
    run(git, "init", copy)
    run(git, "--work-tree", root, "add", "--all", cwd=copy)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    run(git, *author, "commit", "--no-gpg-sign", "--no-verify", "--message", "Copy", cwd=copy)
    run(git, "checkout", ".", cwd=copy)
    return copy


@pytest.fixture(scope="module")
def sdist(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sdist")
    build = "import sys, setuptools.build_meta as backend; backend.build_sdist(sys.argv[1])"
    run(sys.executable, "-c", build, folder, cwd=repository)
    return next(folder.glob("*.tar.gz"))


@pytest.fixture(scope="module")
def wheel(pip, sdist, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(*pip, "wheel", "--no-deps", "--wheel-dir", folder, sdist, WORDCLASS_REQUIRE_C="1")
    return next(folder.glob("*.whl"))


@pytest.fixture
def install_and_use(pip, tmp_path):
    def check(*requirements, engine="c", python=sys.executable, **variables):
        run(python, "-m", "venv", "--without-pip", tmp_path / "venv")
        python = tmp_path / "venv/bin/python"
        run(*pip, "--python", python, "install", "--no-compile", *requirements, **variables)
        run(python, SMOKE, engine, cwd=tmp_path)

    yield check
    shutil.rmtree(tmp_path / "venv", ignore_errors=True)


def files_in(folder, pattern):
    return {path.relative_to(folder).as_posix() for path in folder.glob(pattern) if path.is_file()}


def test_the_wheel_is_small_and_abi3(wheel):
    assert "-cp311-abi3-" in wheel.name
    assert wheel.stat().st_size <= 25_000_000


def test_the_wheel_holds_the_package_with_its_c_compiled(wheel, repository):
    sources = files_in(repository / "src", "wordclass/**/*")
    expected = {name for name in sources if not name.endswith((".c", ".h"))}
    expected.add("wordclass/native/_core.abi3.so")
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert held == expected
    assert {"wordclass/py.typed", "wordclass/models/en.safetensors"} <= held


def test_the_wheel_states_both_licences(wheel, project):
    with zipfile.ZipFile(wheel) as archive:
        folder = zipfile.Path(archive, f"wordclass-{project['version']}.dist-info/")
        metadata = message_from_bytes((folder / "METADATA").read_bytes())
        paths = [folder / "licenses" / name for name in metadata.get_all("License-File")]
        notices = "".join(path.read_text(encoding="utf-8") for path in paths)
    assert metadata["License-Expression"] == "MIT AND CC-BY-SA-4.0"
    assert {path.name for path in paths} == {"LICENSE", "en.md", "identifier.md"}
    assert "MIT License" in notices
    assert "CC BY-SA 4.0" in notices


def test_the_sdist_holds_every_source_and_no_binary(sdist, repository):
    with tarfile.open(sdist) as archive:
        held = {name.partition("/")[2] for name in archive.getnames()}
    assert files_in(repository, "src/wordclass/**/*") <= held
    assert any(name.endswith(".h") for name in held)
    assert not any(name.endswith((".so", ".pyc")) for name in held)
    assert not any(name.startswith("languages") for name in held)


def test_from_the_wheel_with_the_oldest_dependencies(install_and_use, wheel, project):
    if sys.version_info >= (3, 13):
        pytest.skip("the oldest NumPy has no wheel for this Python")
    install_and_use(wheel, *(bound.replace(">=", "==") for bound in project["dependencies"]))


@pytest.mark.parametrize("version", OTHER_PYTHONS)
def test_from_the_wheel_on_another_python(install_and_use, wheel, program, version):
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    in_pyenv = map(str, pyenv.glob(f"versions/{version}.*[0-9]/bin/python"))
    install_and_use(wheel, python=program(f"python{version}", *in_pyenv))


def test_from_the_sdist(install_and_use, sdist):
    install_and_use(sdist)


def test_from_a_git_url_and_then_a_language_as_it_advises(
    install_and_use, repository, pip, tmp_path
):
    install_and_use(f"git+{repository.as_uri()}")
    python = tmp_path / "venv/bin/python"
    (tmp_path / "a.txt").write_text("Il parle du port.")
    tag = [python, "-m", "wordclass", "tag", "a.txt", "-m", "fr", "--tagset", "upos"]
    refusal = subprocess.run(tag, cwd=tmp_path, capture_output=True, encoding="utf-8").stderr
    run(*pip, "--python", python, *shlex.split(refusal.partition("Install it: pip ")[2]))
    assert run(*tag, cwd=tmp_path) == "Il/PRON parle/VERB de/ADP le/DET port/NOUN ./PUNCT\n"


def test_with_no_compiler(install_and_use, sdist, tmp_path):
    # Under another path, so that pip cannot reuse a wheel that it built with a compiler.
    install_and_use(shutil.copy(sdist, tmp_path), engine="numpy", CC=str(tmp_path / "no-cc"))
