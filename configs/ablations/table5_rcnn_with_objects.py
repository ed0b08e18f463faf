"""Table 5: Faster R-CNN on objects and text, which is stage 1 as it stands."""

_base_ = "../tocnn/tocnn_vgg16_stage1_td500.py"

train_dataloader = dict(dataset=dict(withhold=None))
