"""mmtocnn redact never writes over an input, and never lets an original through."""

import os
import shutil
from pathlib import Path

import pytest
from PIL import Image

from mmtocnn.cli.main import main
from mmtocnn.workflows.detect.ledger import LEDGER


@pytest.fixture
def redact(capsys):
    """Run the command, with in/a.png and in/day/a.png at hand. Returns its status and stderr."""
    Path("in/day").mkdir(parents=True)
    for name, colour in ("in/a.png", "red"), ("in/day/a.png", "blue"):
        Image.new("RGB", (20, 20), colour).save(name, dpi=(50, 50), compress_level=0)
    return lambda line: (main(["redact", *line.split()]), capsys.readouterr().err)


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file() and path.name != LEDGER)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_files_keep_their_names_and_failures_are_not_copied(redact, card):
    Path("in/notes.txt").write_text("Secret")
    card()[0].save("in/cut.jpg")
    os.truncate("in/cut.jpg", os.path.getsize("in/cut.jpg") - 200)
    status, printed = redact("in --out out")
    assert status == 1
    assert contents("out").keys() == {"a.png", "day/a.png"}
    assert "error: in/cut.jpg: cannot be decoded" in printed
    assert "in/notes.txt" in printed
    assert "2 redacted, 1 failed" in printed


def test_a_file_whose_later_page_fails_leaves_nothing(redact, card):
    card()[0].save("in/a.tif", append_images=[card()[0]])
    os.truncate("in/a.tif", os.path.getsize("in/a.tif") - 9000)
    assert redact("in/a.tif --out out")[0] == 1
    assert contents("out") == {}


@pytest.mark.parametrize(
    "line",
    [
        "in --out in",
        "in/a.png --out in",
        "in/a.png --out link --overwrite",
        "in/a.png in/day/a.png --out in/day --overwrite",
    ],
)
def test_no_input_is_replaced(redact, line):
    Path("link").symlink_to("in")
    before = contents("in")
    status, printed = redact(line)
    assert (status, contents("in")) == (1, before)
    assert "an input of this command" in printed


def test_an_output_folder_among_the_inputs_is_not_read(redact):
    for _ in range(2):
        assert redact("in --out in/out --overwrite")[0] == 0
    assert contents("in/out").keys() == {"a.png", "day/a.png"}


def test_a_second_run_does_only_what_is_missing(redact):
    redact("in --out out")
    Path("out/a.png").unlink()
    assert redact("in --out out") == (0, "1 redacted, 1 there already\n")


@pytest.mark.parametrize("change", ["an original among the copies", "a new input", "a setting"])
def test_any_other_file_is_neither_trusted_nor_replaced_unasked(redact, change):
    redact("in --out out" + " --margin 0" * (change == "a setting"))
    if change == "an original among the copies":
        shutil.copy2("in/a.png", "out/a.png")
    if change == "a new input":
        Image.new("RGB", (30, 30)).save("in/a.png", compress_level=0)
    before = contents("out")
    status, printed = redact("in --out out")
    assert (status, contents("out")) == (1, before)
    assert "error: out/a.png: exists" in printed
    assert redact("in --out out --overwrite")[0] == 0
    assert contents("out")["a.png"] != contents("in")["a.png"]
    assert Image.open("out/a.png").size == Image.open("in/a.png").size


def test_two_files_do_not_share_a_copy(redact):
    Image.new("RGB", (16, 16)).save("in/b.ico")
    Image.new("RGB", (20, 20)).save("in/b.ico.png")
    status, printed = redact("in --out out --overwrite")
    assert (status, Image.open("out/b.ico.png").size) == (1, (20, 20))
    assert "in/b.ico: its copy and" in printed


@pytest.mark.parametrize(
    "flags",
    ["--threshold 1", "--threshold nan", "--margin -1", "--threads 0"],
)
def test_a_setting_that_makes_no_sense_is_named(redact, flags):
    status, printed = redact(f"in --out out {flags}")
    assert (status, contents("out")) == (1, {})
    assert flags.split()[0].lstrip("-") in printed
