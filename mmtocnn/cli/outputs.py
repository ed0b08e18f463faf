"""Keeping a test's outputs from replacing its inputs, labels or other images' results."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from mmtocnn.cli.score import is_earlier_output
from mmtocnn.errors import InputError
from mmtocnn.files import check_outputs
from mmtocnn.formats.results import read_results
from mmtocnn.workflows.detect.ledger import Ledger

if TYPE_CHECKING:
    from mmtocnn.experiments.stages import Stage
    from mmtocnn.experiments.test import Outputs


def check_test_outputs(outputs: "Outputs", stage: "Stage", use: str, overwrite: bool) -> None:
    """Refuse, before the work, what scoring the ``use`` set would destroy."""
    check_outputs([outputs.curve, outputs.report], stage.files(), overwrite, is_earlier_output)
    if not (outputs.results or outputs.pictures) or not stage.cfg.get(f"{use}_dataloader"):
        return
    records = stage.records(use)
    images = {record.path.resolve() for record in records if record.path}

    def is_of_these_images(path: Path) -> bool:
        try:  # Only JSON lines say which file each result is for.
            results = read_results(path) if path.suffix == ".jsonl" else []
        except InputError:
            return False
        return bool(results) and all(r.path and r.path.resolve() in images for r in results)

    check_outputs([outputs.results], stage.files(), overwrite, is_of_these_images)
    if outputs.pictures and outputs.pictures.is_dir():
        from mmtocnn.experiments.test import DRAWINGS

        sources = dict(map(outputs.drawing, records))
        with closing(Ledger(outputs.pictures, DRAWINGS)) as ledger:
            check_outputs(
                sources, stage.files(), overwrite, lambda p: ledger.wrote(p.name, p, sources[p])
            )
