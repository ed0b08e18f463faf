"""Label formats, each read in its original layout onto one record type.

>>> records = read_labels(locate("data/MSRA-TD500/train"))
>>> check_records(records)
>>> write_coco(records, "td500_train.json")
"""

from mmtocnn.formats.checks import check_records
from mmtocnn.formats.data_sets import locate
from mmtocnn.formats.reading import read_labels
from mmtocnn.formats.recognition import FORMATS
from mmtocnn.formats.record import Objects, Record
from mmtocnn.formats.writers.coco import write_coco
from mmtocnn.formats.writers.icdar2015 import write_icdar2015

__all__ = [
    "FORMATS",
    "Objects",
    "Record",
    "check_records",
    "locate",
    "read_labels",
    "write_coco",
    "write_icdar2015",
]
