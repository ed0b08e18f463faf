"""Stage 1 on the photographs and on COCO images, which are about a third of what it sees."""

_base_ = "tocnn_compact_stage1_photos.py"

model = dict(bbox_head=dict(num_classes=1 + 42 + 80))
train_dataloader = dict(
    dataset=dict(
        labels=[
            *_base_.train_dataloader.dataset.labels,
            dict(labels="data/coco/instances.json", repeat=2, long_side=(320, 800)),
        ],
        object_classes=["ntu-utoi", "coco"],
    )
)
train_cfg = dict(max_iters=2300)
