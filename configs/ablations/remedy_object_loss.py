"""The object loss goes on in stages 2 and 3, so that the branch cannot forget its objects."""

_base_ = "../compact/tocnn_compact_stage3_photos.py"

model = dict(
    object_head=dict(
        type="KernelHead",
        in_channels=128,
        feat_channels=128,
        num_classes=42,
        stride=64,
        cell=16,
        fine_print=False,
        least_area=20,
    )
)
train_dataloader = dict(dataset=dict(object_classes="ntu-utoi"))
