"""The shipped weights, tuned on ICDAR 2015 alone, as published scores are."""

_base_ = "tocnn_compact_tuned_td500.py"

_words = dict(level="word", link_words=True, background=1.0)
_set = dict(labels="data/train/icdar2015/signs.json", repeat=9, long_side=(700, 2000), **_words)

train_dataloader = val_dataloader = dict(dataset=dict(labels=[_set]))
test_dataloader = dict(dataset=dict(labels="data/icdar2015/Challenge4_Test_Task4_GT", level="word"))
