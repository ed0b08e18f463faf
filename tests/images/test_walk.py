"""No file in a folder is passed over in silence."""

import os
from pathlib import Path

import pytest

from mmtocnn import InputError
from mmtocnn.images.walk import Walk


@pytest.fixture
def make(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def make(*names):
        for name in names:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).touch()

    return make


def names(walk):
    return [str(found) if isinstance(found, InputError) else found.name for found in walk]


def test_every_picture_and_pdf_is_found_and_the_rest_is_counted(make):
    make("in/a.jfif", "in/b.AVIF", "in/c/d.heic", "in/e.pdf", "in/mine.crop.png")
    make("in/f.mp4", "in/g.mp4", "in/.h.jpg", "in/a.found.jpg", "in/a/0000.crop.png", "in/o/x.png")
    walk = Walk([Path("in")], skip=[Path("in/o")])
    assert names(walk) == ["a", "b", "c/d", "e", "mine.crop"]
    assert walk.passed_over.notes() == [
        "Passed over hidden files and folders: 1 (in/.h.jpg)",
        "Passed over drawings and crops: 2 (in/a/0000.crop.png, ...)",
        "Passed over .mp4 files: 2 (in/f.mp4, ...)",
        "Passed over output folders: 1 (in/o)",
    ]


def test_links_are_followed_and_a_loop_ends(make):
    make("in/a.png", "elsewhere/b.png")
    Path("in/linked").symlink_to("../elsewhere")
    Path("elsewhere/back").symlink_to("../in")
    Path("in/dangling.png").symlink_to("gone.png")
    assert names(Walk([Path("in")])) == ["a", "dangling", "linked/b"]


def test_a_file_that_is_named_twice_is_done_once(make):
    make("in/a.png", "in/b/c.png", "in/d.png")
    sources = "in/b", "in/a.png", "in", "./in/a.png", "in/b/../b"
    assert names(Walk([Path(source) for source in sources])) == ["b/c", "a", "d"]


def test_an_unreadable_subfolder_and_a_pipe_are_errors(make, monkeypatch):
    make("in/locked/a.png", "in/z.png")
    os.mkfifo("in/pipe.png")

    def scandir(folder, real=os.scandir):  # The superuser could read it despite its mode.
        if Path(folder).name == "locked":
            raise PermissionError(13, "Permission denied")
        return real(folder)

    monkeypatch.setattr(os, "scandir", scandir)
    assert names(Walk([Path("in")])) == [
        "in/locked: this folder cannot be read: Permission denied.",
        "in/pipe.png: is a pipe or a device. Save it as a file first.",
        "z",
    ]


def test_the_first_file_comes_before_later_folders_are_listed(make):
    make("in/a.png", "in/b/c.png")
    walk = iter(Walk([Path("in")]))
    assert next(walk).relative == "a.png"
    make("in/b/d.png")
    assert names(walk) == ["b/c", "b/d"]
