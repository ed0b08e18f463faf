"""mim finds the plugin after each kind of install, from another folder, on both lines of the stack.

Each test makes an environment of its own, which borrows PyTorch and the rest from this one.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
import torch

CHECKOUT = Path(__file__).parents[3]
FORK = Path(sys.prefix, "fork")


def run(*arguments, status=0):
    result = subprocess.run(arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert result.returncode == status, result.stdout
    return result.stdout


@pytest.fixture
def source(tmp_path):
    folder = tmp_path / "source"
    for name in ("mmtocnn", "configs", "tools"):
        shutil.copytree(
            CHECKOUT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__")
        )
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore", "model-index.yml"):
        shutil.copy(CHECKOUT / name, folder)
    return folder


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Install into a new environment, and return its Python."""
    monkeypatch.delenv("PYTHONPATH", raising=False)

    def install(*what, borrowed=()):
        home = tmp_path / "environment"
        venv.create(home, symlinks=True)
        [packages] = home.glob("lib/*/site-packages")
        lines = [*borrowed, sysconfig.get_path("purelib")]
        (packages / "borrowed.pth").write_text("\n".join(map(str, lines)))
        python = home / "bin/python"
        flags = ["--no-deps", "--no-build-isolation", "--no-index", "--ignore-installed"]
        run(python, "-m", "pip", "install", *flags, *what)
        return python

    return install


def mim_trains_and_tests_a_shipped_config(python, steps):
    Path("data").mkdir()
    os.symlink(Path.cwd(), "data/scenes")
    name = "tocnn_narrow_stage1_scenes"
    trained = run(python, "-m", "mim", "train", "mmtocnn", f"{name}.py", *steps)
    checkpoint = f"work_dirs/{name}/final.pth"
    tested = run(python, "-m", "mim", "test", "mmtocnn", f"{name}.py", "--checkpoint", checkpoint)
    assert f"{python.parents[1]}/lib" in tested
    assert "3 test images" in tested
    assert "Warning" not in trained + tested
    assert "WARNING" not in trained + tested
    return torch.load(checkpoint)["meta"]["iter"]


def test_from_a_wheel(new_project, source, install):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", source)
    shutil.rmtree(source)
    python = install(*Path().glob("*.whl"))
    assert (
        mim_trains_and_tests_a_shipped_config(python, ["--cfg-options", "train_cfg.max_iters=2"])
        == 2
    )


def test_from_a_git_url(new_project, source, install):
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Test"]):
        run(*git, *step)
    python = install(f"git+{source.as_uri()}")
    shutil.rmtree(source)
    assert (
        mim_trains_and_tests_a_shipped_config(python, ["--cfg-options", "train_cfg.max_iters=2"])
        == 2
    )


def test_editable_where_an_edited_config_takes_effect(new_project, source, install):
    python = install("-e", source)
    with (source / "configs/demo/tocnn_narrow_stage1_scenes.py").open("a") as config:
        config.write("train_cfg = dict(max_iters=3)\n")
    assert mim_trains_and_tests_a_shipped_config(python, []) == 3


@pytest.mark.skipif(not FORK.is_dir(), reason="`make test` installs the fork")
def test_into_the_fork_where_three_stages_train_and_no_checkpoint_runs_code(
    new_project, source, install
):
    python = install(source, borrowed=[FORK])
    assert str(FORK) in run(python, "-c", "import mmengine; print(mmengine.__file__)")
    assert "3 test images" in run(python, "-m", "mmtocnn", "fit", "shop.py")
    assert len(list(Path().glob("work_dirs/*/final.pth"))) == 3

    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, ("ran",)

    torch.save(dict(state_dict=MakesAFolder()), "given.pth")
    options = [
        "stage1_config=None",
        "model.init_cfg.type=Pretrained",
        "model.init_cfg.checkpoint=given.pth",
    ]
    refused = run(python, "-m", "mmtocnn", "fit", "shop.py", "--cfg-options", *options, status=1)
    assert "error: given.pth" in refused
    assert not Path("ran").exists()


def test_fit_runs_three_stages_without_a_warning(new_project):
    printed = run(sys.executable, "-m", "mmtocnn", "fit", "shop.py")
    assert printed.count("trains in") == 3
    assert "Warning" not in printed
    assert "WARNING" not in printed


def test_the_light_commands_import_no_torch():
    code = (
        "import sys; from mmtocnn.cli.main import main\n"
        "main(['score', 'none', 'none', '--protocol', 'upright'])\n"
        "print(sorted({'torch', 'mmengine', 'mmcv', 'cv2'} & set(sys.modules)))"
    )
    assert run(sys.executable, "-c", code).splitlines()[-1] == "[]"
