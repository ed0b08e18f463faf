"""The docs' examples work as they are written.

A page's examples run in order, in a folder that holds the files that the docs speak of. Of those
that need training, a download or a public set, only the flags and the names of configs are checked.
"""

import argparse
import json
import re
import shlex
import shutil
import tomllib
from contextlib import redirect_stdout
from importlib import import_module
from io import StringIO
from pathlib import Path

import pytest
from PIL import Image, ImageDraw, ImageFont

from mmtocnn.cli import test as test_tool
from mmtocnn.cli import train as train_tool
from mmtocnn.cli.main import COMMANDS, _add_commands, main
from mmtocnn.inference.runtime import SHIPPED_MODEL

CHECKOUT = Path(__file__).parents[2]
QUICK = re.compile(r"mmtocnn (detect|read|redact|score|compare|data (inspect|convert)) ")
NOT_AT_HAND = re.compile(r"\b(data|work_dirs)/|\.zip\b|\.pth\b|\bcuda\b|\b[A-Z]{4,}\b")
SHIPPED_CONFIG = re.compile(r"\b(?:tocnn|table\d|fusion|remedy|skip)_\w+\.py\b")


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reader")
    picture = Image.new("RGB", (160, 96), "white")
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(28)
    draw.text((20, 30), "Harbour", "black", font)
    box = draw.textbbox((20, 30), "Harbour", font)
    for name in ("street.jpg", "photo.jpg", "scans/a.jpg", "photos/b.jpg", "report.pdf"):
        (folder / name).parent.mkdir(exist_ok=True)
        picture.save(folder / name, resolution=200)
    for place in ("shop/train", "shop/val", "shop/test", "forms"):
        (folder / place).mkdir(parents=True)
        name = Path(place).name
        picture.save(folder / place / f"{name}.jpg")
        classes = ["printed", "handwritten"] if place == "forms" else ["text"]
        shapes = [dict(label=c, points=[box[:2], box[2:]], shape_type="rectangle") for c in classes]
        labels = dict(shapes=shapes, imagePath=f"{name}.jpg", imageWidth=160, imageHeight=96)
        (folder / place / f"{name}.json").write_text(json.dumps(labels))
    for part in ("val", "test"):
        assert main(["detect", f"{folder}/shop/{part}", "--out", f"{folder}/{part}.jsonl"]) == 0
    shutil.copy(SHIPPED_MODEL, folder / "shop.onnx")
    return folder


@pytest.fixture
def blocks(page, parse):
    """The page's code, as pairs of a language and a text."""
    return [(token.info, token.content) for token in parse(page) if token.type == "fence"]


def commands(language, text):
    """A block's shell commands, but for those that only a shell can expand."""
    if language in ("", "bash", "console"):
        for line in text.replace("\\\n", " ").splitlines():
            line = line.strip().removeprefix("$ ").split(" #")[0]
            if not re.search(r"[${|]", line):
                yield line


def run(line):
    line, _, redirected = line.partition(" > ")
    with redirect_stdout(StringIO()) as printed:
        assert main(shlex.split(line)[1:]) == 0, line
    if redirected:
        Path(redirected.strip()).write_text(printed.getvalue())


def test_short_examples_run(blocks, files, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "reader"))
    if not any("shop/" in text for _, text in blocks):  # On such a page, the set has no splits.
        shutil.rmtree("shop")
        shutil.copytree(files / "shop/train", "shop")
    names = {}
    for language, text in blocks:
        for line in commands(language, text):
            if QUICK.match(line) and not NOT_AT_HAND.search(line):
                run(line)
        if language == "python":
            code = compile(text, "an example", "exec")
            strings = " ".join(re.findall(r'"[^"\n]*"', text))
            if "from mmtocnn" in text and not NOT_AT_HAND.search(strings):
                exec(code, names)


def test_example_configs_load(blocks, tmp_path):
    for language, text in blocks:
        if language == "python" and '_base_ = "mmtocnn::' in text:
            import mmtocnn.plugin  # noqa: F401
            from mmtocnn.compat.configs import read_config
            from mmtocnn.experiments.checks import check_names

            (tmp_path / "example.py").write_text(text)
            check_names(read_config(tmp_path / "example.py"))


def test_commands_and_flags_exist(blocks):
    for line in (line for block in blocks for line in commands(*block)):
        parser = argparse.ArgumentParser(allow_abbrev=False, exit_on_error=False)
        words = line.partition(" > ")[0].split()
        if words[:1] == ["mmtocnn"]:
            _add_commands(parser, COMMANDS, words[1:])
            parser.parse_args(words[1:])
        elif tool := re.match(r"python tools/(train|test)\.py ", line):
            dict(train=train_tool, test=test_tool)[tool[1]].add_arguments(parser)
            parser.parse_args(words[2:])


def test_named_configs_scripts_and_extras_exist(page, blocks):
    if page.name == "CHANGELOG.md":
        pytest.skip("it also names what was removed")
    text, code = page.read_text("utf-8"), "\n".join(text for _, text in blocks)
    shipped = {path.name for path in (CHECKOUT / "configs").rglob("*.py")}
    assert set(SHIPPED_CONFIG.findall(code)) <= shipped
    for script in re.findall(r"\b(?:benchmarks|tools)/\w+\.(?:py|sh)", text):
        assert (CHECKOUT / script).is_file()
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    extras = {extra for group in re.findall(r'"\.\[(.+?)\]"', text) for extra in group.split(",")}
    assert extras <= project["optional-dependencies"].keys()


def test_the_reference_names_only_what_can_be_imported():
    reference = (CHECKOUT / "docs/reference.md").read_text("utf-8")
    rows = re.findall(r"^\| `(mmtocnn[\w.]*)` \| (.+?) \|", reference, re.MULTILINE)
    assert rows
    for module, names in rows:
        for name in re.findall(r"\w+", names):
            assert hasattr(import_module(module), name)


def test_the_reference_lists_every_command():
    reference = (CHECKOUT / "docs/reference.md").read_text("utf-8")
    for name, entry in COMMANDS.items():
        for command in [name] if isinstance(entry, str) else [f"{name} {part}" for part in entry]:
            assert f"`mmtocnn {command} " in reference
