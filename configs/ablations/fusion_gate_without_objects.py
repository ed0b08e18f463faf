"""The gate's control: its stage 1 sees no object labels."""

_base_ = "../tocnn/tocnn_vgg16_stage3_td500.py"

ablations = ["fusion_gate.py", "table5_tocnn_without_objects.py"]
