"""The demo's model on `synthesize --kind context`, where only its object tells text from a fake."""

_base_ = "tocnn_narrow_stage3_scenes.py"

train_dataloader = dict(dataset=dict(labels="data/context/train/labels.json"))
val_dataloader = train_dataloader
test_dataloader = dict(dataset=dict(labels="data/context/test/labels.json"))

stage1_overrides = dict(train_dataloader=train_dataloader, val_dataloader=val_dataloader)
