"""What every run shares: the plugin, the runner, logs and checkpoints."""

custom_imports = dict(imports=["mmtocnn.plugin"])
default_scope = "mmdet"
runner_type = "StageRunner"  # Quieter than the stock Runner, which gives the same results.

default_hooks = dict(
    stage=dict(type="StageHook"),  # Takes the weights of the stage before, and writes final.pth.
    threshold=dict(type="ThresholdHook", min_images=20),
    logger=dict(type="LoggerHook", interval=50),
    checkpoint=dict(type="StageCheckpointHook", interval=500, max_keep_ckpts=2),
)
log_processor = dict(type="LogProcessor", window_size=50, by_epoch=False)
visualizer = dict(type="DetLocalVisualizer", vis_backends=[dict(type="LocalVisBackend")])
env_cfg = dict(
    cudnn_benchmark=False,  # StageLoop turns it on for training crops of one size.
    mp_cfg=dict(mp_start_method="fork", opencv_num_threads=0),
    dist_cfg=dict(backend="nccl"),
)
randomness = dict(seed=0)

load_from = None
resume = False
