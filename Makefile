# Every target sets up what it needs, in .venv.
VERSION := $(shell cat .python-version)
BIN := .venv/bin
PIP := $(BIN)/python -m pip
STACK := .venv/.stack
TOOLS := .venv/.tools

is_right = $(1) -c "import sys; sys.exit('%d.%d' % sys.version_info[:2] != '$(VERSION)')" 2>/dev/null
PYTHON ?= $(shell for python in python$(VERSION) python3 python "$$(uv python find $(VERSION) 2>/dev/null)"; \
	do $(call is_right,"$$python") && echo "$$python" && break; done)

# Without cached bytecode, each process that the tests start would compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo test test-cuda
ifneq ($(shell $(call is_right,$(BIN)/python) && test -e $(BIN)/pip && echo usable),usable)
.PHONY: .venv/pyvenv.cfg
endif

install: $(STACK)

demo: $(STACK)
	$(BIN)/mmtocnn data synthesize data/scenes/train --count 2000 --seed 0
	$(BIN)/mmtocnn data synthesize data/scenes/test --count 200 --seed 1
	$(BIN)/mmtocnn fit configs/demo/tocnn_narrow_stage3_scenes.py --work-dir work_dirs/demo \
		--show-dir work_dirs/demo/pictures --report work_dirs/demo/report.html

test: $(TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist worksteal

test-cuda: $(TOOLS)
	$(BIN)/python -c "import sys, torch; torch.cuda.is_available() or sys.exit('PyTorch sees no GPU.')"
	$(BIN)/pytest -m cuda
	$(BIN)/python benchmarks/train_speed.py

# mmengine asks for the desktop build of OpenCV, which cannot load on a server without libGL.
define use_headless_opencv
$(PIP) uninstall --quiet --yes opencv-python
$(PIP) install --quiet --force-reinstall --no-deps opencv-python-headless
endef

# An environment of another Python is put aside, not deleted: it may hold the user's own packages.
.venv/pyvenv.cfg:
	@python=$$(command -v "$(PYTHON)") && $(call is_right,"$$python") || { echo "error: mmtocnn needs \
	Python $(VERSION). Get it with 'uv python install $(VERSION)' or from python.org, or name yours: \
	make PYTHON=/path/to/python$(VERSION)" >&2; exit 1; }; \
	if [ -e .venv ] && ! $(call is_right,$(BIN)/python); then \
		old=$$(mktemp -u .venv-old-XXXX) && mv .venv $$old && \
		echo ".venv was not Python $(VERSION). It is now $$old, which you may delete."; \
	fi; \
	"$$python" -m venv .venv

$(STACK): .venv/pyvenv.cfg pyproject.toml requirements.txt
	$(PIP) install -r requirements.txt
	$(use_headless_opencv)
	touch $@

# The fork has the same import names as the default stack, so it gets a folder of its own,
# with only those of its dependencies that the default stack lacks.
$(TOOLS): $(STACK)
	$(PIP) install -e ".[dev]"
	$(PIP) install --quiet --upgrade --no-deps --target .venv/fork \
		onedl-mmdetection==3.5.1 onedl-mmcv==2.3.6 onedl-mmengine==0.10.12 \
		imaug imageio lazy-loader scikit-image tifffile
	touch $@
