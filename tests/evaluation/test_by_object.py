import json

import numpy as np
from PIL import Image

from mmtocnn.cli.main import main
from mmtocnn.evaluation.by_object import ClassRow, by_object
from mmtocnn.evaluation.comparison import Comparison
from mmtocnn.formats import Objects, read_labels
from mmtocnn.formats.results import write_results
from mmtocnn.scenes import write_scenes


def test_a_case_worked_out_on_paper(record):
    boxes = [
        [0, 0, 100, 50],
        [0, 0, 90, 50],
        [0, 200, 50, 250],
        [200, 0, 300, 50],
        [0, 0, 999, 999],
    ]
    objects = Objects(np.array(boxes, float), [*["Sign"] * 3, "Tree", "Tree"], np.arange(5) == 4)
    on_signs, beside = [(10, 5, 60, 20), (10, 30, 60, 45)], (85, 5, 150, 20)
    labels = [record(), record(*on_signs, beside, objects=objects)]
    found = dict(a=record(on_signs[0], beside, (210, 5, 260, 20)), b=record(*on_signs))
    comparisons = {n: Comparison(labels, [record(), f], "icdar2015") for n, f in found.items()}
    assert by_object(comparisons, None) == [
        ClassRow("Sign", 3, 2 / 3, 2, dict(a=1, b=1), dict(a=0.5, b=1)),
        ClassRow("Tree", 1, 0, 0, dict(a=0, b=None), dict(a=None, b=None)),
    ]


def test_the_command_tabulates_and_plots(tmp_path, capsys):
    labels = write_scenes(tmp_path / "set", 10, seed=0)
    write_results(tmp_path / "all.jsonl", read_labels(labels))
    write_results(tmp_path / "one.jsonl", read_labels(labels)[:1])
    line = [
        "objects",
        "score",
        str(labels),
        *(str(tmp_path / n) for n in ("all.jsonl", "one.jsonl")),
    ]
    assert main([*line, "--protocol", "upright", "--plot", str(tmp_path / "a.png")]) == 0
    assert "scored as having no detections: 9" in capsys.readouterr().out
    assert Image.open(tmp_path / "a.png").width > 1000
    assert main([*line, "--protocol", "upright", "--json"]) == 0
    rows = {row["name"]: row for row in json.loads(capsys.readouterr().out)}
    assert (rows["SignBoard"]["holding"], rows["Windows"]["holding"]) == (1, 0)
    everything, little = rows["SignBoard"]["recall"].values()
    assert everything == 1 > little
