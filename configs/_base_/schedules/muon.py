"""Muon, at a rate that falls straight to nothing, for batches of dozens of crops."""

_base_ = "compact.py"

optim_wrapper = dict(
    optimizer=dict(
        _delete_=True,
        type="mmtocnn.models.ops.muon.Muon",
        lr=3e-3,
        weight_decay=0.05,
        nesterov=True,
    ),
    paramwise_cfg=None,  # With a group for each weight, a GPU would wait for the optimiser.
)
auto_scale_lr = dict(base_batch_size=64)
param_scheduler = [
    dict(type="WarmupLR", by_epoch=False, start_factor=0.02, share=0.02),
    dict(type="LinearLR", by_epoch=False, start_factor=1.0, end_factor=0.0),
]
