"""Stage 1 also learns COCO's 80 classes, from some of its images with their own labels."""

_base_ = "../compact/tocnn_compact_stage3_photos.py"

stage1_config = "tocnn_compact_stage1_photos_coco.py"
