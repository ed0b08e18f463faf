import json
from pathlib import Path

import pytest

from mmtocnn.cli.main import main
from mmtocnn.formats import read_labels

pytest.importorskip("rapidocr")


@pytest.fixture(autouse=True)
def picture(sign, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sign.save("a.png")


def test_one_picture_gives_its_text_alone_with_words_joined_into_lines(capsys):
    assert main(["read", "a.png", "--level", "word"]) == 0
    assert capsys.readouterr().out == "NORTH GATE\nHARBOUR\n"


def test_several_pages_are_titled(sign, capsys):
    top, bottom = sign.crop((0, 0, 480, 140)), sign.crop((0, 130, 480, 320))
    bottom.save("b.tif", save_all=True, append_images=[top])
    assert main(["read", "b.tif"]) == 0
    assert capsys.readouterr().out.startswith("==> b.tif, page 1 <==\nHARBOUR\n==> b.tif, page 2")


def test_json_and_labels_have_the_texts(capsys):
    assert main(["read", "a.png", "--json", "--labels", "paddleocr", "labels"]) == 0
    texts = json.loads(capsys.readouterr().out)["texts"]
    assert texts[-1] == "HARBOUR"
    assert read_labels(Path("labels"))[0].texts == texts
