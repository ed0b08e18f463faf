"""Table 5: Faster R-CNN on text alone."""

_base_ = "../tocnn/tocnn_vgg16_stage1_td500.py"

train_dataloader = dict(dataset=dict(withhold="objects"))
