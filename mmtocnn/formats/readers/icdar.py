"""The layout that ICDAR 2013 and 2015 share: ``gt_NAME.txt`` for each image, a word a line."""

import re
from collections.abc import Callable

from mmtocnn.formats.draft import DraftSet
from mmtocnn.formats.label_files import LabelFile

NUMBER = r"[-+]?[0-9]+(?:\.[0-9]*)?(?:[eE][-+]?[0-9]+)?"

_IMAGE_FOLDERS = {
    "ch4_training_localization_transcription_gt": "ch4_training_images",
    "Challenge4_Test_Task1_GT": "ch4_test_images",
    "Challenge4_Test_Task4_GT": "ch4_test_images",
    "Challenge2_Training_Task1_GT": "Challenge2_Training_Task12_Images",
    "Challenge2_Test_Task1_GT": "Challenge2_Test_Task12_Images",
}


def read_words(
    files: list[LabelFile],
    labels: DraftSet,
    parse: Callable[[str], tuple[list[float], str]],
    expected: str,
) -> None:
    """Read such files with ``parse``, which turns a line into corners and a transcription."""
    folder = labels.home.name.removesuffix(".zip")
    if folder in _IMAGE_FOLDERS:
        labels.look_in([labels.home.parent / _IMAGE_FOLDERS[folder]])
    prefixed = any(_has_prefix(file) for file in files)
    for file in files:
        name = file.path.stem[3:] if _has_prefix(file) else file.path.stem
        if prefixed and not _has_prefix(file) and not labels.finder.find(name):
            continue  # a readme or a vocabulary
        with labels.faults.at(file):
            lines = file.lines()
            image = labels.add_image(file, name)
            for place, line in lines:
                with labels.faults.at(file, place, expected):
                    image.add_text(place, *parse(line))


def unquoted(text: str) -> str:
    """A transcription without the quotes that may enclose it, as the competition's script reads."""
    if len(text) < 2 or not text[0] == text[-1] == '"':
        return text
    return re.sub(r'\\(["\\])', r"\1", text[1:-1])


def _has_prefix(file: LabelFile) -> bool:
    return file.path.name.lower().startswith("gt_")
