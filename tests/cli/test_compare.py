import json

import pytest

from mmtocnn.cli.main import main

WORD, ELSEWHERE = "10,20,50,20,50,40,10,40\n", "70,20,90,20,90,40,70,40\n"


@pytest.fixture
def compare(tmp_path, capsys):
    """Runs the command on images of one word each, given each one's result lines."""

    def run(before, after, *options):
        for folder, files in dict(gt=[WORD] * len(before), before=before, after=after).items():
            (tmp_path / folder).mkdir(exist_ok=True)
            for number, content in enumerate(files):
                (tmp_path / folder / f"img_{number}.txt").write_text(content)
        paths = [str(tmp_path / folder) for folder in ("gt", "before", "after")]
        assert main(["compare", *paths, *options]) == 0
        return capsys.readouterr().out

    return run


def test_both_scores_and_the_worst_images_are_listed(compare):
    before, after = ["", ELSEWHERE * 3, WORD], [WORD, ELSEWHERE * 2, WORD + ELSEWHERE]
    found = json.loads(compare(before, after, "--json"))
    assert (found["before"]["hmean"], found["after"]["hmean"]) == pytest.approx((2 / 7, 1 / 2))
    assert [image["name"] for image in found["worst"]] == ["img_1", "img_2"]
    assert [image["name"] for image in found["worsened"]] == ["img_2"]
    table = compare(before, after)
    assert "F changed by +0.214: fewer than 20 images" in table
    assert "1 -> 1        3 -> 2  img_1" in table


@pytest.mark.parametrize(
    ("found", "verdict"), [(30, "better"), (16, "this could be chance"), (3, "worse")]
)
def test_a_change_is_told_from_chance(compare, found, verdict):
    before, after = ([WORD] * count + [""] * (30 - count) for count in (15, found))
    assert f": {verdict} (95% interval" in compare(before, after)
