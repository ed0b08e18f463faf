"""The layout that ICDAR's sets share: ``gt_NAME.txt`` for each image, a word a line."""

import re
from collections.abc import Iterator

from mmtocnn.formats.draft import Draft, DraftSet
from mmtocnn.formats.label_files import LabelFile
from mmtocnn.formats.rows import Row, rows_of

_IMAGE_FOLDERS = {
    "ch4_training_localization_transcription_gt": "ch4_training_images",
    "Challenge4_Test_Task1_GT": "ch4_test_images",
    "Challenge4_Test_Task4_GT": "ch4_test_images",
    "Challenge2_Training_Task1_GT": "Challenge2_Training_Task12_Images",
    "Challenge2_Test_Task1_GT": "Challenge2_Test_Task12_Images",
}


def images_of(
    files: list[LabelFile], labels: DraftSet
) -> Iterator[tuple[LabelFile, Draft, list[Row]]]:
    """Each file that can be read, with its image and its rows."""
    folder = labels.home.name.removesuffix(".zip")
    if folder in _IMAGE_FOLDERS:
        labels.look_in([labels.home.parent / _IMAGE_FOLDERS[folder]])
    prefixed = {file.path.parent for file in files if _has_prefix(file)}
    for file in files:
        name = file.path.stem[3:] if _has_prefix(file) else file.path.stem
        if not labels.image_of(file, name):
            name = re.sub(r"^GT(?=[0-9]+$)", "img_", name)  # as AU-MSTR names them
        rows = None
        with labels.faults.at(file):
            rows = rows_of(file)
        if rows is None:
            continue
        prose = rows and all(len(row.numbers) < 4 for row in rows)  # a readme or a vocabulary
        odd = not _has_prefix(file) and (prose or file.path.parent in prefixed)
        if not (odd and labels.passes_over(file, name)):
            yield file, labels.add_image_of(file, name), rows


def _has_prefix(file: LabelFile) -> bool:
    return file.path.name.lower().startswith("gt_")
