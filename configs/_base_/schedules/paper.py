"""The paper's schedule, the same in every stage."""

train_cfg = dict(type="StageLoop", max_iters=450_000, val_interval=10_000)
val_cfg = dict(type="ValLoop")
test_cfg = dict(type="TestLoop")

optim_wrapper = dict(
    type="OptimWrapper",
    constructor="AutoAmpConstructor",  # AmpOptimWrapper where the model runs in fp16.
    optimizer=dict(type="SGD", lr=1e-3, momentum=0.9, weight_decay=5e-4, fused=True),
)
param_scheduler = [dict(type="MultiStepLR", by_epoch=False, milestones=[100_000], gamma=0.1)]
auto_scale_lr = dict(enable=True, base_batch_size=1)
