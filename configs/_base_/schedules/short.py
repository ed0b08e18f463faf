"""AdamW and a cosine that ends at max_iters, for thousands of steps and not half a million."""

train_cfg = dict(type="StageLoop", max_iters=2000, val_interval=1000)
val_cfg = dict(type="ValLoop")
test_cfg = dict(type="TestLoop")

optim_wrapper = dict(
    type="OptimWrapper",
    constructor="AutoAmpConstructor",  # AmpOptimWrapper where the model runs in fp16.
    optimizer=dict(type="AdamW", lr=1e-4, weight_decay=0.05, fused=True),
)
param_scheduler = [
    dict(type="LinearLR", by_epoch=False, start_factor=0.02, end=100),
    dict(type="CosineAnnealingLR", by_epoch=False),
]
# Adam's steps do not shrink with the gradient's noise as SGD's do: scale by the square root.
auto_scale_lr = dict(enable=True, base_batch_size=1, power=0.5)
