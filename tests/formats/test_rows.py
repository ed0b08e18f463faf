"""ICDAR-style lines, as other sets and spreadsheets write them."""

import math
import zipfile

import pytest
import shapely

from mmtocnn.errors import InputError
from mmtocnn.formats import check_records, read_labels

BOX = [[10.5, 20], [50, 20], [50, 40], [10, 40]]
Q = "10.5,20,50,20,50,40,10,40"
HEADER = "x1,y1,x2,y2,x3,y3,x4,y4,text"
SEMI = Q.replace(",", ";").replace(".", ",")
QUOTED = ",".join(f'"{cell}"' for cell in Q.split(","))


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        (f"{HEADER}\n{Q},a", ["a"]),
        (f"Shop signs,,,\n\n{HEADER.upper()}\n{Q},a\n,,,,,,,,\n", ["a"]),
        (f'{Q},"12"" wide, red"', ['12" wide, red']),
        (f'{QUOTED},"7"', ["7"]),
        (f'"{Q},say ""hi"""', ['say "hi"']),
        (f'"10,5"{Q[4:]},"1,5"', ["1,5"]),
        (f"sep=;\n{HEADER.replace(',', ';')}\n{SEMI};1,5\n;;;", ["1,5"]),
        (SEMI.replace(";", "\t") + "\ta, b", ["a, b"]),
        (f"{Q},a,,\n{Q},b,c,d", ["a", "b,c,d"]),
        (f"{HEADER},checked\n{Q},a,yes\n{Q},b,c,", ["a", "b,c"]),
        (f"{Q},a,\n{Q},b,c,", ["a", "b,c"]),
        (f"{Q},Latin,a,b\n{Q},Chinese,出口", ["a,b", "出口"]),
        (f"{Q},Latin,a\n{Q},b", ["Latin,a", "b"]),
        (f'{Q},0,"a"\n{Q},0,"5"', ["a", "5"]),
        (f"{Q},1,250,000\n{Q},a", ["1,250,000", "a"]),
    ],
)
def test_each_way_of_saving_gives_the_same_boxes_and_texts(lay_out, content, texts):
    root = lay_out({"box/a.csv": content, "img/a.jpg": (100, 80)})
    (record,) = read_labels(root / "box")
    assert (record.polygons.tolist(), record.texts) == ([BOX] * len(texts), texts)
    assert record.path == root / "img/a.jpg"


def test_rctws_difficult_flag_is_dont_care(lay_out):
    (record,) = read_labels(lay_out({"a.txt": f'{Q},0,"a"\n{Q},1,"b"\n{Q},1,"###"'}))
    assert (record.texts, record.dont_care.tolist()) == (["a", "b", ""], [False, True, True])


def test_a_polygon_keeps_all_its_corners(lay_out):
    lines = f"0,9,5,0,9,9,9,19,5,9,0,19,bent\n{Q},1,000\n{Q},a"
    (record,) = read_labels(lay_out({"gt_a.txt": lines}))
    assert record.polygons[0].tolist() == [[0, 9], [5, 0], [9, 9], [9, 19], [5, 9], [0, 19]]
    assert record.texts == ["bent", "1,000", "a"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"x1,x2,x3,x4,y1,y2,y3,y4\n{Q}", "line 1: expected 8 coordinates, found 0, then 'x1,x2"),
        (f"{SEMI}\n1,250{SEMI[4:]}", "line 2: expected 8 coordinates, found 0, then '1,250;"),
    ],
)
def test_what_could_mean_two_things_is_refused(lay_out, content, message):
    with pytest.raises(InputError, match=message):
        read_labels(lay_out({"gt_a.txt": content}))


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("utf-16", "出口 é"), ("cp1252", "Café £5"), ("gbk", "停车场入口"), ("utf-8", "ÄÖÜ €5")],
)
def test_text_in_each_encoding(lay_out, encoding, text):
    root = lay_out({"gt_a.txt": f"{Q},{text}\r\n".encode(encoding)})
    assert read_labels(root)[0].texts == [text]


def test_a_box_wholly_outside_its_image_is_a_fault(lay_out):
    root = lay_out({"gt_a.txt": f"-5,-5,5,-5,5,5,-5,5,partly\n{Q},out", "a.png": (9, 9)})
    with pytest.raises(InputError, match=r"^[^\n]*line 2: the box lies outside image a, .* 9x9"):
        check_records(read_labels(root))


def test_a_small_zip_of_millions_of_lines_is_refused_unread(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "gt.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("gt_a.txt", b"1,1,9,1,9,9,1,9\n" * 5_000_000)
    monkeypatch.delattr(zipfile.ZipFile, "open")
    with pytest.raises(InputError, match="over 100 times its size"):
        read_labels(tmp_path / "gt.zip")


@pytest.mark.parametrize(("boxes", "most"), [(5, 2000), (5000, 64)])
def test_one_long_polygon_does_not_pad_thousands_of_boxes(lay_out, boxes, most):
    angles = [math.tau * step / 2000 for step in range(2000)]
    circle = ",".join(f"{99 * math.cos(a):.3f},{99 * math.sin(a):.3f}" for a in angles)
    (record,) = read_labels(lay_out({"gt_a.txt": f"{circle},o\n" + f"{Q},a\n" * boxes}))
    assert most / 2 <= record.polygons.shape[1] <= most
    assert shapely.Polygon(record.polygons[0]).area == pytest.approx(math.pi * 99**2, rel=0.01)
    assert record.polygons[1, :4].tolist() == BOX
