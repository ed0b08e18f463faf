Collections:
  - Name: TO-CNN
    README: configs/compact/README.md
    Paper:
      Title: Using Object Information for Spotting Text

Models:
  - Name: tocnn_compact_all_sets
    In Collection: TO-CNN
    Config: configs/compact/tocnn_compact_all_sets.py
    Weights: mmtocnn::tocnn_compact.safetensors
    Metadata:
      Training Data: [MSRA-TD500, ICDAR 2015, Total-Text, AU-MSTR, SROIE, generated pictures]
    Results:
      - Task: Text Detection
        Dataset: MSRA-TD500
        Metrics:
          hmean: 0.802
      - Task: Text Detection
        Dataset: ICDAR 2015
        Metrics:
          hmean: 0.771
