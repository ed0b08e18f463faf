"""The detector in a server, a batch or a cluster."""

import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnxruntime
import pytest

from mmtocnn import InputError, TextDetector
from mmtocnn.inference.parallel import in_worker, map_in_order, usable_cores
from mmtocnn.inference.runtime import SHIPPED_MODEL


def test_a_pickled_detector_needs_no_model_file(sign, tmp_path):
    (model := tmp_path / "a.onnx").write_bytes(SHIPPED_MODEL.read_bytes())
    detector = TextDetector("line", model)
    model.unlink()
    copy = pickle.loads(pickle.dumps(detector))
    assert np.array_equal(copy(sign).polygons, detector(sign).polygons)


def test_a_forked_child_detects_and_exits_and_nothing_is_written_at_home(sign, tmp_path):
    sign.save(tmp_path / "a.png")
    (home := tmp_path / "home").mkdir()
    code = """
import os, signal, sys
from mmtocnn import TextDetector
detector = TextDetector(threads=2)
detector("a.png")
if not os.fork():
    signal.alarm(200)
    sys.exit(len(detector("a.png")))
print(os.waitstatus_to_exitcode(os.wait()[1]))
"""
    # ONNX Runtime also turns its telemetry off where it sees the variables of a CI service.
    environment = {key: os.environ.get(key, "") for key in ("PATH", "PYTHONPATH")}
    result = subprocess.run(
        [sys.executable, "-c", code],
        capture_output=True,
        cwd=tmp_path,
        env=environment | {"HOME": str(home)},
    )
    assert result.stdout == b"3\n"
    assert not list(home.iterdir())


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({}, 64),
        ({"cpu.max": "max 100000"}, 64),
        ({"cpu.max": "250000 100000"}, 3),
        ({"pod/cpu.max": "50000 100000", "pod/job/cpu.max": "max 100000"}, 1),
        ({"cpu/cpu.cfs_quota_us": "200000", "cpu/cpu.cfs_period_us": "100000"}, 2),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 64),
    ],
)
def test_threads_keep_to_a_containers_quota(tmp_path, monkeypatch, files, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": "0::/pod/job"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert usable_cores(tmp_path) == cores


def test_a_batch_goes_on_past_a_bad_file_and_gives_each_page(sign, tmp_path):
    sign.copy().save(
        pdf := tmp_path / "a.pdf", save_all=True, append_images=[sign.copy()], resolution=200
    )
    detector, images = TextDetector(threads=2), [sign, "nowhere.jpg", pdf, None]
    first, missing, *pages, nothing = detector.batch(images, return_errors=True)
    assert [(len(f), f.path, f.page) for f in (first, *pages)] == [
        (3, None, None),
        (3, pdf, 1),
        (3, pdf, 2),
    ]
    assert len(pages[1].crops(pdf)) == 3
    assert str(missing).startswith("nowhere.jpg: no such image")
    assert isinstance(nothing, InputError)
    with pytest.raises(InputError, match="nowhere"):
        list(detector.batch(images))


def test_a_batch_may_be_fed_from_one_reused_buffer(sign):
    def frames():
        buffer = np.empty((320, 480), np.uint8)
        for number in range(6):
            buffer[:] = 255 if number % 2 else sign.convert("L")
            yield buffer

    assert [len(found) for found in TextDetector(threads=2).batch(frames())] == [3, 0] * 3


def test_items_are_taken_only_a_little_ahead_and_their_source_may_fail():
    taken = []

    def items():
        for number in range(100):
            taken.append(number)
            yield number
        raise KeyError

    results = map_in_order(lambda number: (number, in_worker()), items(), 3)
    assert (next(results), taken) == ((0, False), [0])
    for number in range(1, 100):
        assert next(results) == (number, True)
        assert len(taken) <= number + 7
    with pytest.raises(KeyError):
        next(results)


def test_a_gpu_that_the_runtime_lacks_is_an_error_and_not_the_cpu(monkeypatch):
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CPUExecutionProvider"])
    with pytest.raises(InputError, match="onnxruntime-gpu"):
        TextDetector(device="cuda")


def test_the_docs_dask_example_gives_the_plain_results(detector, sign, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    page = (Path(__file__).parents[2] / "docs" / "detecting.md").read_text()
    (example,) = (code for code in re.findall(r"```python\n(.*?)```", page, re.S) if "dask" in code)
    (tmp_path / "scans").mkdir()
    for number in range(4):
        sign.resize((400 + 40 * number, 320)).save(tmp_path / "scans" / f"{number}.jpg")
    (tmp_path / "scans" / "4.jpg").write_text("broken")
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    exec(example, names)
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster),
    ):
        *results, error = names["results"].compute()
    plain = detector.batch(sorted(Path("scans").glob("[0-3].jpg")))
    for there, here in zip(results, plain, strict=True):
        assert len(here) == 3
        assert np.array_equal(there.polygons, here.polygons)
    assert isinstance(error, InputError)
