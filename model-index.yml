Collections:
  - Name: TO-CNN
    README: configs/compact/README.md
    Paper:
      Title: Using Object Information for Spotting Text

Models:
  - Name: tocnn_compact_stage3_mixed
    In Collection: TO-CNN
    Config: configs/compact/tocnn_compact_stage3_mixed.py
    Weights: mmtocnn::tocnn_compact.safetensors
    Metadata:
      Training Data: [MSRA-TD500, ICDAR 2015, generated scenes]
    Results:
      - Task: Text Detection
        Dataset: MSRA-TD500
        Metrics:
          hmean: 0.833
      - Task: Text Detection
        Dataset: ICDAR 2015
        Metrics:
          hmean: 0.791
