#!/usr/bin/env bash
# Builds all that tocnn_compact_all_sets.py needs beyond the public sets. Run it again to resume.
# Usage: tools/make_training_data.sh FOLDER_OF_PHOTOGRAPHS...
set -euo pipefail
backgrounds=data/photos_without_text

# Text in a background would be taught as no text, so keep only those in which none is found.
mmtocnn detect "$@" --side 640 --threshold 0.6 --out data/photos.jsonl
python - data/photos.jsonl $backgrounds <<'PYTHON'
import json, pathlib, shutil, sys

folder = pathlib.Path(sys.argv[2])
folder.mkdir(exist_ok=True)
for found in map(json.loads, open(sys.argv[1], encoding="utf-8")):
    if not found["polygons"]:
        name = found["name"].replace("/", "_") + pathlib.Path(found["path"]).suffix
        shutil.copyfile(found["path"], folder / name)
PYTHON

mmtocnn data synthesize data/varied1 --kind varied --count "${SCENES:-2000}" --seed 1 \
    --backgrounds $backgrounds --labelled-backgrounds data/MSRA-TD500/train \
    data/icdar2015/ch4_training_localization_transcription_gt
for n in 1 2 3; do
    mmtocnn data synthesize data/rendered$n --kind rendered --count "${PAGES:-1000}" --seed $n \
        --backgrounds $backgrounds
done
