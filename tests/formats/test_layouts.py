"""One box, from (10, 20) to (50, 40) in a 100x80 image, in every format's own layout."""

import json
import zipfile

import pytest

from mmtocnn.errors import InputError
from mmtocnn.formats import check_records, label_files, read_labels

BOX = [[10, 20], [50, 20], [50, 40], [10, 40]]
FLAT = [10, 20, 50, 20, 50, 40, 10, 40]
TEXT = '出口, "A"'
IMAGE = {"id": 7, "file_name": "a.JPG", "width": 100, "height": 80}
WORD = {"image_id": 7, "bbox": [10, 20, 40, 20]}


def dumps(document, indent=1):
    return json.dumps(document, indent=indent, ensure_ascii=False)


# format: the path to read, the label file, the image, the file's content, the orientation
LAYOUTS = {
    "td500": ("test", "test/a.gt", "test/a.JPG", "0 0 10 20 40 20 0.0\n", "stored"),
    "icdar2015": (
        "Challenge4_Test_Task4_GT",
        "Challenge4_Test_Task4_GT/gt_a.txt",
        "ch4_test_images/a.JPG",
        f"10,20,50,20,50,40,10,40,{TEXT}\n",
        "displayed",
    ),
    "icdar2013": (
        "Challenge2_Training_Task1_GT",
        "Challenge2_Training_Task1_GT/gt_a.txt",
        "Challenge2_Training_Task12_Images/a.JPG",
        '10 20 50 40 "出口, \\"A\\""\n',
        "stored",
    ),
    "svt": (
        "train.xml",
        "train.xml",
        "img/a.JPG",
        '<tagset>\n<image><imageName>img/a.JPG</imageName><Resolution x="100" y="80"/>\n'
        '<taggedRectangles><taggedRectangle height="20" width="40" x="10" y="20">\n'
        f"<tag>{TEXT}</tag></taggedRectangle></taggedRectangles></image></tagset>\n",
        "stored",
    ),
    "coco-text": (
        "cocotext.v2.json",
        "cocotext.v2.json",
        "train2014/a.JPG",
        dumps({"imgs": {7: IMAGE}, "anns": {1: {**WORD, "mask": FLAT, "utf8_string": TEXT}}}),
        "displayed",
    ),
    "coco": (
        "annotations/instances_val2017.json",
        "annotations/instances_val2017.json",
        "val2017/a.JPG",
        dumps(
            {
                "images": [IMAGE],
                "annotations": [{**WORD, "category_id": 0, "text": TEXT}],
                "categories": [{"id": 0, "name": "TEXT"}],
            }
        ),
        "displayed",
    ),
    "mmocr": (
        "textdet_test.json",
        "textdet_test.json",
        "textdet_imgs/test/a.JPG",
        dumps(
            {
                "data_list": [
                    {
                        "img_path": "textdet_imgs/test/a.JPG",
                        "instances": [{"polygon": FLAT, "text": TEXT, "ignore": False}],
                    }
                ]
            }
        ),
        "stored",
    ),
    "paddleocr": (
        "shop",
        "shop/Label.txt",
        "shop/a.JPG",
        "old name/a.JPG\t" + dumps([{"transcription": TEXT, "points": BOX}], None) + "\n",
        "displayed",
    ),
    "labelme": (
        "labels",
        "labels/a.json",
        "photos/a.JPG",
        dumps({"imagePath": "..\\photos\\a.JPG", "shapes": [{"label": TEXT, "points": BOX}]}),
        "displayed",
    ),
    "funsd": (
        "annotations",
        "annotations/a.json",
        "images/a.JPG",
        dumps(
            {"form": [{"box": [0, 0, 9, 9], "words": [{"box": [10, 20, 50, 40], "text": TEXT}]}]}
        ),
        "displayed",
    ),
    "openalpr": ("eu", "eu/a.txt", "eu/a.JPG", f"a.jpg\t10\t20\t40\t20\t{TEXT}\n", "displayed"),
    "voc": (
        "annots",
        "annots/a.xml",
        "images/a.JPG",
        "<annotation><size><width>100</width><height>80</height></size>\n<object><name>plate</name>"
        "<difficult>0</difficult><bndbox><xmin>10</xmin><ymin>20</ymin><xmax>50</xmax>"
        "<ymax>40.0</ymax></bndbox></object></annotation>\n",
        "displayed",
    ),
    "yolo": (
        "labels/train",
        "labels/train/a.txt",
        "images/train/a.JPG",
        "0 0.3 0.375 0.4 0.25\n",
        "displayed",
    ),
}
SAVED_AS = {
    "clean": lambda text: text,
    "by Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "with blank lines": lambda text: "\n" + text.replace("\n", " \n\n"),
}


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("format", LAYOUTS)
def test_each_layout_is_recognised_and_gives_the_same_box(lay_out, format, saved_as):
    path, file, image, content, orientation = LAYOUTS[format]
    files = {file: SAVED_AS[saved_as](content), image: (100, 80)}
    root = lay_out({f"我的 data/{name}": value for name, value in files.items()}) / "我的 data"
    (record,) = read_labels(root / path)
    check_records([record])
    assert record.polygons.round(9).tolist() == [BOX]
    assert record.texts == ["" if format in ("td500", "yolo", "voc") else TEXT]
    assert record.dont_care.tolist() == [False]
    assert (record.name, record.size, record.objects) == ("a", (100, 80), None)
    assert record.path.resolve() == (root / image).resolve()
    assert record.orientation == orientation


@pytest.mark.parametrize("format", [name for name in LAYOUTS if name != "yolo"])
def test_labels_are_read_from_a_zip_with_no_images(tmp_path, format):
    _, file, _, content, _ = LAYOUTS[format]
    with zipfile.ZipFile(tmp_path / "gt.ZIP", "w") as archive:
        archive.writestr(file, content)
        archive.writestr("__MACOSX/._a.txt", b"\xff")
    (record,) = read_labels(tmp_path / "gt.ZIP")
    assert (record.polygons.tolist(), record.path) == ([BOX], None)


def test_a_zip_of_several_splits_needs_one_named(tmp_path):
    with zipfile.ZipFile(tmp_path / "set.zip", "w") as archive:
        archive.writestr("train/a.gt", "")
        archive.writestr("test/b.gt", "")
    with pytest.raises(InputError, match=r"Name one: .*set\.zip/test"):
        read_labels(tmp_path / "set.zip")
    assert [record.name for record in read_labels(tmp_path / "set.zip/test")] == ["b"]


def test_a_zip_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(label_files, "MAX_ARCHIVE_BYTES", 1 << 20)
    with zipfile.ZipFile(tmp_path / "gt.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.gt", " " * 600_000)
        archive.writestr("b.gt", " " * 600_000)
    with pytest.raises(InputError, match="more than 1 MiB"):
        read_labels(tmp_path / "gt.zip")


def test_a_sets_root_is_not_merged_but_points_to_its_splits(lay_out):
    root = lay_out({"train/a.gt": "", "test/b.gt": ""})
    with pytest.raises(InputError, match=r"several splits.*test, .*train"):
        read_labels(root)


def test_two_formats_in_one_folder_need_one_named(lay_out):
    root = lay_out({"a.gt": "", "gt_b.txt": "1,1,9,1,9,9,1,9,x"})
    with pytest.raises(InputError, match="td500 and icdar2015"):
        read_labels(root)
    assert [record.name for record in read_labels(root, "icdar2015")] == ["b"]


def test_an_unknown_format_lists_the_known_ones(lay_out):
    root = lay_out({"a.txt": "hello"})
    with pytest.raises(InputError, match=r"not recognised.*td500.*yolo"):
        read_labels(root)
    with pytest.raises(InputError, match="no format 'hocr'"):
        read_labels(root, "hocr")


def test_records_come_in_natural_order_without_the_readme(lay_out):
    line = "1,1,9,1,9,9,1,9,x"
    root = lay_out(
        {"gt_img_10.txt": line, "GT_img_2.TXT": "", "gt_img_9.txt": "", "readme.txt": "?"}
    )
    assert [record.name for record in read_labels(root)] == ["img_2", "img_9", "img_10"]


def test_a_named_folder_of_images_overrules_the_layout(lay_out):
    root = lay_out({"gt/a.gt": "", "gt/a.jpg": (8, 8), "mine/a.png": (8, 8)})
    assert read_labels(root / "gt", images=root / "mine")[0].path == root / "mine/a.png"


def test_images_of_one_name_are_told_apart_by_their_folders(lay_out):
    root = lay_out({"Label.txt": "x/1.jpg\t[]\ny/1.jpg\t[]\ny/2.jpg\t[]\n"})
    assert [record.name for record in read_labels(root)] == ["x/1", "y/1", "2"]
    lay_out({"1.jpg": (8, 8)})
    with pytest.raises(InputError, match=r"1\.jpg is labelled twice"):
        read_labels(root)


def test_total_text_keeps_whole_polygons_for_the_stored_pixels(lay_out):
    lines = "0,9,5,0,9,9,9,19,5,9,0,19,2010\n1,1,9,1,9,9,1,9,#\n5,5,###\n1,1,9,1,5,9,a,b"
    root = lay_out({"test_gts/img1.jpg.txt": lines, "test_images/img1.JPG": (30, 20, 6)})
    (record,) = read_labels(root / "test_gts")
    assert record.polygons[0].tolist() == [[0, 9], [5, 0], [9, 9], [9, 19], [5, 9], [0, 19]]
    assert (record.texts, record.dont_care.tolist()) == (["2010", "", "a,b"], [False, True, False])
    assert (record.orientation, record.path.name) == ("stored", "img1.JPG")


def test_subfolders_are_read_with_their_own_images(lay_out):
    line = "1, 1, 9, 1, 9, 9, 1, 9"
    files = {"top.txt": line, "top.png": (9, 9), "img_023.png": (9, 9), "notes/plan.txt": "Soon."}
    files |= {"Latin/GT/GT023.txt": line, "Latin/img_023.png": (9, 9), "Mixed/GT/GT023.txt": line}
    root = lay_out(files)
    assert {record.name: record.path for record in read_labels(root)} == {
        "top": root / "top.png",
        "Latin/img_023": root / "Latin/img_023.png",
        "Mixed/img_023": None,
    }


def test_images_are_chosen_by_name_and_missing_ones_are_counted(lay_out, caplog):
    files = {f"box/{name}.csv": "1,1,9,1,9,9,1,9,x" for name in ("001", "002", "499", "500")}
    root = lay_out(files | {"img/001.jpg": (9, 9), "img/002.jpg": (9, 9)})
    chosen = read_labels(root / "box", include="[0-4]??", exclude=["002"], skip_missing=True)
    assert [record.name for record in chosen] == ["001"]
    assert "left out 1 missing image(s), such as 499" in caplog.text


@pytest.mark.parametrize("others", [{"day1/1.jpg": (8, 8)}, {"day2/2.jpg": (8, 8)}])
def test_a_missing_image_does_not_bind_to_a_namesake(lay_out, others):
    labels = "".join(f"{name}\t[]\n" for name in ("day2/1.jpg", *others))
    root = lay_out({"Label.txt": labels, "1.jpg": (8, 8), **others})
    assert [record.path for record in read_labels(root)] == [None, root / next(iter(others))]


def test_a_dangling_link_is_a_fault(lay_out):
    root = lay_out({"a.gt": ""})
    (root / "b.gt").symlink_to(root / "gone.gt")
    with pytest.raises(InputError, match=r"b\.gt: leads to no file"):
        read_labels(root)


def test_a_train_station_is_no_split(lay_out):
    assert len(read_labels(lay_out({"train station/a.gt": "", "airport/b.gt": ""}))) == 2
