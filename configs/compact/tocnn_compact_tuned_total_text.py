"""The shipped weights, tuned on Total-Text alone, as published scores are."""

_base_ = "tocnn_compact_tuned_td500.py"

_words = dict(level="word", link_words=True, background=1.0)
_set = dict(labels="data/train/total-text/signs.json", repeat=5, long_side=(280, 1100), **_words)

train_dataloader = val_dataloader = dict(dataset=dict(labels=[_set]))
test_dataloader = dict(dataset=dict(labels="data/total_text/test_gts", level="word"))
