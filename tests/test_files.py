"""No output destroys a file."""

import os
import stat
from pathlib import Path

import pytest

from mmtocnn import InputError
from mmtocnn.files import check_outputs, partial_files, replacing


def write(path, content=b"new"):
    with replacing(path) as stream:
        stream.write(content)


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.json"
    path.write_bytes(b"old")
    return path


def test_a_users_partial_file_is_left_alone(old):
    theirs = old.with_name("old.json.partial")
    theirs.write_bytes(b"theirs")
    write(old)
    assert (old.read_bytes(), theirs.read_bytes()) == (b"new", b"theirs")
    assert sorted(old.parent.iterdir()) == [old, theirs]


def test_a_link_stays_and_its_target_is_written(old):
    link = old.with_name("link.json")
    link.symlink_to(old.name)
    write(link)
    assert link.is_symlink()
    assert old.read_bytes() == b"new"


def test_a_file_keeps_its_mode_and_a_new_one_gets_the_usual(old):
    usual = old.stat().st_mode
    old.chmod(0o600)
    write(old)
    write(new := old.with_name("n" * 255))
    assert stat.S_IMODE(old.stat().st_mode) == 0o600
    assert new.stat().st_mode == usual


def test_a_failed_write_leaves_the_old_file_and_nothing_else(old):
    def fail():
        with replacing(old) as stream:
            stream.write(b"half")
            assert len(partial_files(old.parent)) == 1
            raise OSError(28, "No space left on device")

    with pytest.raises(InputError, match=r"old\.json: cannot be written: No space"):
        fail()
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write(pipe)
    assert os.read(reader, 10) == b"new"
    os.close(reader)


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_an_input_is_refused_under_any_name_even_with_overwrite(old, link):
    link(other := old.with_name("other.json"), old)
    for output, source in (old, old), (other, old), (old, other), (old, old / "in/archive.txt"):
        with pytest.raises(InputError, match="an input of this command"):
            check_outputs([None, output], [None, "missing", source], overwrite=True)


def test_another_file_is_replaced_only_with_leave(old):
    with pytest.raises(InputError, match=r"old\.json: exists.*--overwrite"):
        check_outputs([old.with_name("new.json"), old], replaceable=lambda path: path != old)
    check_outputs([old], overwrite=True)
    check_outputs([old], replaceable=lambda path: path == old)
    with pytest.raises(InputError, match="is a folder"):
        check_outputs([old.parent], overwrite=True)
