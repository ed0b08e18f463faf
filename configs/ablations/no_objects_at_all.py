"""The scene model's control: no object features, no second pass on carriers, no carrier loss."""

_base_ = "../compact/tocnn_scene_stage2_photos.py"

model = dict(backbone=dict(withhold_objects=True), carrier_head=dict(loss_weight=0.0))
