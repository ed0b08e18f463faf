"""Stage 1 on the model-labelled objects of four sets of photographs, for eight times the crops."""

_base_ = "tocnn_vgg16_stage1_td500_short.py"

_repeats = {"td500": 8, "icdar2015": 1, "total-text": 1, "au-mstr": 1}

train_dataloader = dict(
    batch_size=8,
    dataset=dict(
        labels=[dict(labels=f"data/train/{k}/labels.json", repeat=n) for k, n in _repeats.items()]
    ),
)
val_dataloader = dict(dataset=dict(labels="data/train/td500/labels.json"))
optim_wrapper = dict(optimizer=dict(lr=5e-5))
