import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from PIL import Image

from mmtocnn import TextDetector
from mmtocnn.cli.main import main
from mmtocnn.formats import read_labels


@pytest.fixture
def photos(sign, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("photos/more").mkdir(parents=True)
    sign.save("photos/a.png")
    sign.save("photos/more/b.JPG")


def files_under(folder):
    files = (path for path in Path(folder).rglob("[!.]*") if path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in files)


def test_one_bad_file_is_reported_and_the_rest_are_done(photos, capsys):
    Path("photos/broken.jpg").write_bytes(Path("photos/more/b.JPG").read_bytes()[:2000])
    assert main(["detect", "photos", "--json"]) == 1
    printed = capsys.readouterr()
    lines = [json.loads(line) for line in printed.out.splitlines()]
    assert [line["path"] for line in lines] == ["photos/a.png", "photos/more/b.JPG"]
    assert [(len(line["polygons"]), len(line["scores"])) for line in lines] == [(3, 3)] * 2
    assert printed.err.startswith("error: photos/broken.jpg: cannot be decoded")


def test_outputs_beside_the_images_neither_replace_them_nor_become_inputs(photos, capsys):
    outputs = ["--draw", "photos", "--crops", "photos", "--icdar", "photos"]
    assert main(["detect", "photos", *outputs]) == 0
    assert main(["detect", "photos", "--level", "line", *outputs]) == 0
    assert capsys.readouterr().out.endswith(
        "3 words\nphotos/a.png: 2 lines\nphotos/more/b.JPG: 2 lines\n"
    )
    assert [name for name in files_under("photos") if "more" not in name] == [
        "a.found.jpg",
        "a.png",
        "a/0000.crop.png",
        "a/0001.crop.png",
        "res_a.txt",
    ]


def test_images_with_one_stem_keep_their_outputs_apart(photos, sign):
    sign.save("photos/a.bmp")
    assert main(["detect", "photos/a.png", "photos/a.bmp", "--icdar", "out"]) == 0
    assert files_under("out") == ["res_a.bmp.txt", "res_a.png.txt"]


@pytest.mark.parametrize("rotated", [False, True])
def test_both_kinds_of_result_can_be_scored(photos, sign, capsys, rotated):
    if rotated:
        (exif := Image.Exif())[274] = 3
        sign.rotate(180).save("photos/more/b.JPG", exif=exif)
    Path("photos/a.gt").write_text("0 0 44 160 235 33 0")  # MSRA-TD500's are for stored pixels.
    Path("photos/more/b.gt").write_text(f"0 0 {'201 127' if rotated else '44 160'} 235 33 0")
    main(["detect", "photos", "--json", "--icdar", "out"])
    Path("found.jsonl").write_text(capsys.readouterr().out)
    for results in "found.jsonl", "out":
        main(["score", "photos", results, "--protocol", "icdar2015", "--json"])
        score = json.loads(capsys.readouterr().out)
        assert (score["precision"], score["recall"]) == pytest.approx((1 / 3, 1))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("empty", "empty: holds no"),
        ("no.png", "no such image"),
        ("photos --draw photos/a.png", "cannot be written"),
        ("photos --out photos", "is a folder"),
        ("photos --labels out labelme", "out is no format"),
        ("photos --model a.pth", "--config"),
    ],
)
def test_a_mistake_is_named(photos, capsys, arguments, message):
    Path("empty").mkdir()
    assert main(["detect", *arguments.split()]) == 1
    assert message in capsys.readouterr().err


def detect(arguments):
    return main(["detect", *arguments.split()])


def entries(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.fixture
def done(monkeypatch):
    """The pictures that reach the detector. Ctrl-C is pressed at the one that is in ``stop``."""
    predict, stop, seen = TextDetector._predict, [], []

    def counting(self, picture):
        if (picture.path.name, picture.page) in stop:
            stop.clear()
            raise KeyboardInterrupt
        seen.append((picture.path.name, picture.page))
        return predict(self, picture)

    monkeypatch.setattr(TextDetector, "_predict", counting)
    return seen, stop


def test_each_page_is_a_result_and_what_is_left_is_counted(photos, sign, capsys):
    blank = Image.new("RGB", sign.size, "white")
    for name in "c.pdf", "d.tif", "e.gif":
        sign.copy().save(
            f"photos/{name}", save_all=True, append_images=[blank.copy()], resolution=200
        )
    Path("photos/broken.pdf").write_bytes(b"%PDF-1.4\n")
    Path("photos/film.mp4").touch()
    assert detect("photos --json") == 1
    printed = capsys.readouterr()
    found = [
        (e["name"], e.get("page"), e.get("dpi"), len(e["lines"])) for e in entries(printed.out)
    ]
    assert found == [
        ("a", None, None, 3),
        ("c.p0001", 1, 200, 3),
        ("c.p0002", 2, 200, 0),
        ("d.p0001", 1, None, 3),
        ("d.p0002", 2, None, 0),
        ("e", None, None, 3),
        ("more/b", None, None, 3),
    ]
    assert printed.err.splitlines() == [
        "error: photos/broken.pdf: is a damaged or empty PDF. Export or download it again.",
        "Passed over all but the first frame of animations: 1 (photos/e.gif)",
        "Passed over .mp4 files: 1 (photos/film.mp4)",
    ]


@pytest.mark.parametrize("flag", ["--icdar", "--draw", "--crops", "--out"])
def test_another_pictures_results_are_replaced_only_with_overwrite(photos, sign, capsys, flag):
    def stored():
        return {path: path.read_bytes() for path in Path("out").rglob("[!.]*") if path.is_file()}

    Path("feb").mkdir()
    sign.crop((0, 0, 480, 140)).save("feb/a.png")
    output = f"{flag} out/all"
    assert detect(f"photos/a.png {output}") == 0
    january = stored()
    assert detect(f"feb {output}") == 1
    assert "--overwrite" in capsys.readouterr().err
    assert stored() == january
    assert detect(f"feb {output} --overwrite") == 0
    assert stored() != january
    assert len(stored()) == (2 if flag == "--crops" else 1)


def test_a_users_own_crops_and_corrections_stay(photos):
    assert detect("photos/a.png --crops out --icdar out") == 0
    mine = [Path("out/a", name) for name in ("0002.crop.png", "0009.crop.png", "1st.crop.png")]
    mine.append(Path("out/res_a.txt"))
    for path in mine:
        path.write_text("mine")
    assert detect("photos/a.png --crops out --level line") == 0
    assert detect("photos/a.png --icdar out") == 0
    assert detect("photos/a.png --icdar out --level line") == 1
    assert [path.read_text() for path in mine] == ["mine"] * 4


@pytest.mark.parametrize("output", ["--draw .", "--out a.found.jpg"])
def test_an_input_is_not_replaced_even_with_overwrite(photos, capsys, output):
    Path("a.found.jpg").symlink_to("photos/more/b.JPG")
    before = Path("photos/more/b.JPG").read_bytes()
    assert detect(f"photos {output} --overwrite") == 1
    assert "an input of this command" in capsys.readouterr().err
    assert Path("photos/more/b.JPG").read_bytes() == before


@pytest.mark.parametrize("output", ["--out found.jsonl", "--icdar out"])
def test_a_stopped_run_goes_on_without_redoing_or_doubling(photos, sign, done, output):
    seen, stop = done
    sign.copy().save("photos/c.pdf", save_all=True, append_images=[sign.copy()], resolution=200)
    stop.append(("c.pdf", 2))
    assert detect(f"photos {output} --threads 1") == 130
    assert detect(f"photos {output}") == 0
    assert detect(f"photos {output}") == 0
    assert seen == [("a.png", None), ("c.pdf", 1), ("c.pdf", 2), ("b.JPG", None)]
    if "--out" in output:
        names = [entry["name"] for entry in entries(Path("found.jsonl").read_text())]
        assert names == ["a", "c.p0001", "c.p0002", "more/b"]


@pytest.mark.parametrize("kept", [5, -1, -40])
def test_a_line_that_a_kill_cut_short_is_written_again(photos, kept):
    detect("photos --out found.jsonl")
    whole = Path("found.jsonl").read_bytes()
    Path("found.jsonl").write_bytes(whole[:kept])
    assert detect("photos --out found.jsonl") == 0
    assert Path("found.jsonl").read_bytes() == whole


def test_results_are_not_kept_for_a_changed_picture_or_other_settings(photos, sign, capsys):
    detect("photos --out found.jsonl --icdar out")
    sign.crop((0, 0, 480, 140)).save("photos/a.png")
    assert detect("photos --icdar out") == 0
    assert len(Path("out/res_a.txt").read_text().splitlines()) == 2
    assert detect("photos --out found.jsonl") == 1
    assert "a.png: has changed since" in capsys.readouterr().err
    assert detect("photos --out found.jsonl --level line") == 1
    assert len(entries(Path("found.jsonl").read_text())) == 2


@pytest.mark.parametrize("name", ["photos/\x1b[2J\x9b.png", "--\x1b[2J"])
def test_escape_codes_in_names_do_not_reach_the_terminal(photos, capsys, name):
    shutil.copy("photos/a.png", "photos/\x1b[2J\x9b.png")
    with suppress(SystemExit):
        main(["detect", "\x1b[2J.jpg", name])
    printed = "".join(capsys.readouterr())
    assert r"\x1b[2J" in printed
    assert not {"\x1b", "\x9b"} & set(printed)


@pytest.mark.parametrize("status", [130, 141], ids=["ctrl-c", "closed pipe"])
def test_being_stopped_gives_no_traceback(photos, status):
    for number in range(200):
        os.link("photos/a.png", f"photos/{number}.png")
    with subprocess.Popen(
        [sys.executable, "-m", "mmtocnn", "detect", "photos"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline(), process.stdout.readline()
        process.send_signal(signal.SIGINT) if status == 130 else process.stdout.close()
        assert (b"Traceback" in process.stderr.read(), process.wait()) == (False, status)


@pytest.mark.parametrize("format", ["labelme", "paddleocr", "yolo", "coco"])
def test_labels_read_back_and_a_rerun_adds_only_new_pictures(photos, sign, done, detector, format):
    seen, _ = done
    assert detect(f"photos --labels {format} photos/labels") == 0
    sign.copy().save("photos/c.pdf", resolution=200)
    assert detect(f"photos --labels {format} photos/labels") == 0
    assert seen == [("a.png", None), ("b.JPG", None), ("c.pdf", 1)]
    records = read_labels("photos/labels")
    assert [len(record.polygons) for record in records] == [3, 3, 3]
    for record in records:
        assert record.boxes == pytest.approx(detector(record.path).boxes, abs=3)


def test_corrected_labels_stay_even_with_overwrite(photos):
    detect("photos --labels labelme photos")
    corrected = Path("photos/a.json").read_text() + "\n\n"
    Path("photos/a.json").write_text(corrected)
    assert detect("photos --labels labelme photos --level line --overwrite") == 0
    assert Path("photos/a.json").read_text() == corrected
