import re

import pytest

from mmtocnn.errors import InputError
from mmtocnn.formats import check_records, locate, read_labels

GOOD = "10,20,50,20,50,40,10,40,a\n"
SVT = "<tagset>\n<image><imageName>a.jpg</imageName>\n{}</image></tagset>"
COCO = {"images": [{"id": 1, "file_name": "a.jpg"}], "categories": [{"id": 1, "name": "text"}]}
WORD = {"id": 5, "image_id": 1, "category_id": 1, "bbox": [1, 1, 2, 2]}


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        (
            "gt_a.txt",
            GOOD + "\n1,2,3,4,5,6,a",
            "line 3: expected 8 coordinates, found 6, then 'a'. An",
        ),
        ("gt_a.txt", GOOD + "1,2,3,4,5,6,7,1e9,a", "line 2: expected a number within"),
        ("gt_a.txt", '1 2 3 4 "a"\n1 2 3 "b"', "line 2: expected 4 coordinates, found 3"),
        ("a.gt", "0 0 1 1 5 5", "line 1: expected 7 numbers, found 6"),
        ("a.gt", "0 0 1 1 -5 5 0", "line 1: the box has a negative size"),
        ("a.xml", SVT.format('<taggedRectangle x="1"/>'), "a.jpg, word 1: 'y' is missing"),
        ("a.xml", SVT.format("<tag>"), "line 3: not valid XML"),
        ("a.json", '{\n"images": [,]}', "line 2: not valid JSON"),
        ("a.json", {**COCO, "annotations": [{**WORD, "image_id": 2}]}, "annotation 5: image_id 2"),
        ("a.json", {**COCO, "annotations": [{**WORD, "bbox": None}]}, "annotation 5: a value is"),
        ("a.json", {**COCO, "annotations": [3]}, "annotation number 1: a value is"),
        ("Label.txt", "a.jpg\t[]\nb.jpg []", "line 2: there is no tab"),
        ("a.txt", "0 0.5 0.5 0.1 0.1\n0 50 50 10 10", "line 2: expected fractions"),
        ("a.txt", "3 0.5 0.5 0.1 0.1", "line 1: class 3 has no name"),
    ],
)
def test_a_fault_is_named_with_its_file_and_place(lay_out, file, content, message):
    root = lay_out({file: content, "a.jpg": (100, 80)})
    with pytest.raises(InputError, match=re.escape(f"{file}, {message}")):
        read_labels(root)


def test_all_faults_are_listed_at_once(lay_out):
    root = lay_out({"gt_a.txt": "x\n" + GOOD + "y", "gt_b.txt": b"\xff", "gt_c.txt": "z"})
    with pytest.raises(InputError) as error:
        read_labels(root)
    places = re.findall(r"gt_(.)\.txt, line (.)", str(error.value))
    assert places == [("a", "1"), ("a", "3"), ("b", "1"), ("c", "1")]


@pytest.mark.parametrize("entity", ['"a.jpg"', 'SYSTEM "name.ent"'])
def test_xml_entities_are_not_expanded(lay_out, entity):
    xml = f"<!DOCTYPE tagset [<!ENTITY e {entity}>]>" + SVT.replace("a.jpg", "&e;").format("")
    with pytest.raises(InputError, match="never expanded"):
        read_labels(lay_out({"a.xml": xml, "name.ent": "a.jpg"}))


def test_everything_that_would_spoil_training_is_named_before_it(lay_out):
    root = lay_out(
        {
            "a.gt": "0 0 -9 -9 500 20 0\n\n1 0 5 5 30 0 0.3",
            "a.jpg": (100, 80),
            "b.gt": "",
            "c.gt": "",
            "c.jpg": "no image",
            "d.gt": "",
            "d.jpg": (100, 80),
        }
    )
    records = read_labels(root)
    records[3].size = (50, 40)
    with pytest.raises(InputError) as error:
        check_records(records)
    count, flat, missing, broken, resized = str(error.value).splitlines()
    assert count == "4 faults:"
    assert "a.gt, line 3: a box of zero area" in flat
    assert "b.gt: image b is not found" in missing
    assert "c.jpg: not an image" in broken
    assert re.search(r"d\.gt: the labels are for 50x40 pixels, but .* is 100x80", resized)


def test_a_set_without_its_images_is_one_fault(lay_out):
    with pytest.raises(InputError, match=r"^[^\n]*All 2 images are missing\.$"):
        check_records(read_labels(lay_out({"a.gt": "", "b.gt": ""})))


def test_data_paths_lie_under_the_variable_first_then_here(lay_out, monkeypatch):
    root = lay_out({"far/both": "", "data/both": "", "data/near": "", "far/other/x": ""})
    monkeypatch.chdir(root)
    monkeypatch.setenv("MMTOCNN_DATA", str(root / "far"))
    assert locate("data/both") == root / "far/both"
    assert locate("data/near").resolve() == root / "data/near"
    with pytest.raises(InputError, match="other/x: not found"):
        locate("other/x")
    with pytest.raises(InputError, match=r"(?s)rrc\.cvc\.uab\.es.*ch4_training_images"):
        locate("data/icdar2015/Challenge4_Test_Task4_GT")
