"""The layout that ICDAR's sets share: ``gt_NAME.txt`` for each image, a word a line."""

import re
from collections.abc import Iterator

from mmtocnn.formats.draft import Draft, DraftSet
from mmtocnn.formats.label_files import LabelFile

NUMBER = r"[-+]?[0-9]+(?:\.[0-9]*)?(?:[eE][-+]?[0-9]+)?"

_IMAGE_FOLDERS = {
    "ch4_training_localization_transcription_gt": "ch4_training_images",
    "Challenge4_Test_Task1_GT": "ch4_test_images",
    "Challenge4_Test_Task4_GT": "ch4_test_images",
    "Challenge2_Training_Task1_GT": "Challenge2_Training_Task12_Images",
    "Challenge2_Test_Task1_GT": "Challenge2_Test_Task12_Images",
}


def images_of(
    files: list[LabelFile], labels: DraftSet
) -> Iterator[tuple[LabelFile, Draft, list[tuple[str, str]]]]:
    """Each file that can be read, with its image and its ``LabelFile.lines``."""
    folder = labels.home.name.removesuffix(".zip")
    if folder in _IMAGE_FOLDERS:
        labels.look_in([labels.home.parent / _IMAGE_FOLDERS[folder]])
    prefixed = {file.path.parent for file in files if _has_prefix(file)}
    for file in files:
        name = file.path.stem[3:] if _has_prefix(file) else file.path.stem
        if not labels.image_of(file, name):
            if file.path.parent in prefixed and not _has_prefix(file):
                continue  # a readme or a vocabulary
            name = re.sub(r"^GT(?=[0-9]+$)", "img_", name)  # as AU-MSTR names them
        lines = None
        with labels.faults.at(file):
            lines = file.lines()
        if lines is not None:
            yield file, labels.add_image_of(file, name), lines


def unquoted(text: str) -> str:
    """A transcription without the quotes that may enclose it, as the competition's script reads."""
    if len(text) < 2 or not text[0] == text[-1] == '"':
        return text
    return re.sub(r'\\(["\\])', r"\1", text[1:-1])


def _has_prefix(file: LabelFile) -> bool:
    return file.path.name.lower().startswith("gt_")
