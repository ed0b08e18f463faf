"""The public sets that detectors are compared on, and which of their images are for validation."""

from dataclasses import dataclass
from typing import Any

from mmtocnn.formats import locate, read_labels
from mmtocnn.formats.parts import part_of
from mmtocnn.formats.record import Record


@dataclass(frozen=True)
class Benchmark:
    """A set's level, ``read_labels``'s arguments for its two splits, and what is scored on it."""

    level: str
    train: dict[str, Any]
    test: dict[str, Any]
    is_pages: bool = False
    is_read: bool = False
    is_plates: bool = False
    is_trained_on: bool = True

    def records(self, split: str, limit: int | None = None) -> list[Record]:
        """The ``"val"`` or ``"test"`` images, or ``limit`` evenly spaced ones."""
        source = self.test if split == "test" else self.train
        records = read_labels(**{**source, "labels": locate(source["labels"])}, skip_missing=True)
        if split == "val" and self.is_trained_on:
            records = part_of(records, "val")
        count = min(limit or len(records), len(records))
        return [records[n * len(records) // count] for n in range(count)]


def _in(path: str, **options: Any) -> dict[str, Any]:
    return dict(labels=f"data/{path}", **options)


BENCHMARKS = {
    "td500": Benchmark("line", _in("MSRA-TD500/train"), _in("MSRA-TD500/test")),
    "icdar2015": Benchmark(
        "word",
        _in("icdar2015/ch4_training_localization_transcription_gt"),
        _in("icdar2015/Challenge4_Test_Task4_GT"),
    ),
    "total-text": Benchmark(
        "word",
        _in("total_text/train_gts", exclude=["img81", "img212", "img890"]),
        _in("total_text/test_gts"),
        is_read=True,
    ),
    "au-mstr": Benchmark("word", _in("AU-MSTR/Trainset"), _in("AU-MSTR/Testset")),
    "displays": Benchmark(
        "line",
        _in("displays/train_icdar2015_label.txt"),
        _in("displays/test_icdar2015_label.txt"),
        is_read=True,
    ),
    "sroie": Benchmark(
        "line",
        _in("SROIE/box", include="[0-4]??"),
        _in("SROIE/box", include="[56]??"),
        is_pages=True,
        is_read=True,
    ),
    "funsd": Benchmark(
        "word",
        _in("FUNSD/training_data/annotations"),
        _in("FUNSD/testing_data/annotations"),
        is_pages=True,
        is_read=True,
        is_trained_on=False,
    ),
    "plates": Benchmark(
        "line",
        _in("plates/dashcam/train/annots"),
        _in("openalpr"),
        is_plates=True,
        is_trained_on=False,
    ),
}
