"""The shipped weights get a gate, which starts as the sum, and half an hour more on one core."""

_base_ = "../compact/tocnn_compact_longer.py"

model = dict(neck=dict(fusion="gate"))
new_weights = ["gate"]  # It starts as the sum, so load_from need not have it.
optim_wrapper = dict(
    optimizer=dict(lr=1e-3), paramwise_cfg=dict(custom_keys=dict(joins=dict(lr_mult=5)))
)
train_cfg = dict(max_iters=4000)
