"""make finds the Python that the project needs, or says how to get it."""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[1]
VERSION = "{}.{}".format(*sys.version_info)
ANOTHER_PYTHON = f"""#!/bin/sh
exec "{sys.executable}" -c "import sys; sys.version_info = (3, 99); $2"
"""
# The real interpreter, but for the seconds that it takes to put pip into an environment.
THIS_PYTHON = f"""#!/bin/sh
[ "$2" = venv ] || exec "{sys.executable}" "$@"
"{sys.executable}" "$@" --without-pip && touch .venv/bin/pip
"""


def write_program(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


@pytest.fixture
def make(tmp_path, monkeypatch):
    """Make the environment, on a machine whose python3 is too new."""
    if not shutil.which("make"):
        pytest.skip("needs make")
    monkeypatch.chdir(tmp_path)
    shutil.copy(CHECKOUT / "Makefile", tmp_path)
    Path(".python-version").write_text(f"{VERSION}\n")
    write_program(Path("bin/python3"), ANOTHER_PYTHON)
    for name in ("make", "cat", "mktemp", "mv", "touch"):
        Path("bin", name).symlink_to(shutil.which(name))

    def make(*settings):
        return subprocess.run(
            ["bin/make", ".venv/pyvenv.cfg", *settings],
            env=dict(PATH=str(tmp_path / "bin")),
            capture_output=True,
            text=True,
        )

    return make


def environment_version():
    return subprocess.check_output([".venv/bin/python", "-V"], text=True).split()[1]


def test_the_right_python_is_found_beside_a_newer_one(make):
    write_program(Path(f"bin/python{VERSION}"), THIS_PYTHON)
    assert make().returncode == 0
    assert environment_version().startswith(VERSION)
    assert "up to date" in make().stdout


def test_a_python_off_the_path_can_be_named(make):
    write_program(Path("my tools/python"), THIS_PYTHON)
    assert make("PYTHON=my tools/python").returncode == 0
    assert environment_version().startswith(VERSION)


@pytest.mark.parametrize("settings", [[], ["PYTHON=python3"]])
def test_without_it_one_line_says_how_to_get_it(make, settings):
    result = make(*settings)
    assert result.returncode != 0
    assert f"uv python install {VERSION}" in result.stderr.splitlines()[0]
    assert not Path(".venv").exists()


def test_an_environment_of_another_python_is_put_aside(make):
    write_program(Path(f"bin/python{VERSION}"), THIS_PYTHON)
    write_program(Path(".venv/bin/python"), ANOTHER_PYTHON)
    for name in ("pyvenv.cfg", "bin/pip", ".stack"):
        Path(".venv", name).touch()
    result = make()
    [old] = Path().glob(".venv-old-*")
    assert old.name in result.stdout
    assert (old / "bin/python").read_text() == ANOTHER_PYTHON
    assert environment_version().startswith(VERSION)
    assert not Path(".venv/.stack").exists()


def test_pip_and_make_ask_for_the_same_python():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    version = (CHECKOUT / ".python-version").read_text().strip()
    assert project["requires-python"] == f"=={version}.*"
