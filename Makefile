# The build that OpenBench expects: `make EXE=NAME [EVALFILE=NETWORK]`. See docs/openbench.md.

EXE = plyward
# With 1, the search parameters become UCI options. OpenBench cannot pass this, so a branch that
# is to be tuned there changes it here.
TUNE = 0

CARGO_TARGET_DIR ?= target
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)
FEATURES := $(if $(filter 1,$(TUNE)),--features tune)

# The build script embeds this network in place of the usual one.
export EVALFILE

.PHONY: all
all:
	cargo build --release --locked --target-dir "$(CARGO_TARGET_DIR)" $(FEATURES)
	cp -f "$(CARGO_TARGET_DIR)/release/plyward$(SUFFIX)" "$(EXE:.exe=)$(SUFFIX)"
