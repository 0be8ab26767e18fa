# The build that OpenBench asks for: make -j EXE=<path> [EVALFILE=<network to embed>]

EXE ?= rookery
ROOT := $(dir $(lastword $(MAKEFILE_LIST)))..
CARGO_TARGET_DIR ?= $(ROOT)/target

ifeq ($(OS),Windows_NT)
SUFFIX := .exe
endif

ifdef EVALFILE
export ROOKERY_NETWORK := $(if $(filter /%,$(EVALFILE))$(findstring :,$(EVALFILE)),,$(CURDIR)/)$(EVALFILE)
endif

.PHONY: engine
engine:
	+cargo build --release --locked --manifest-path "$(ROOT)/Cargo.toml" --target-dir "$(CARGO_TARGET_DIR)"
	cp "$(CARGO_TARGET_DIR)/release/rookery$(SUFFIX)" "$(EXE:.exe=)$(SUFFIX)"
# A bad EVALFILE shows only when the engine starts.
	"$(CARGO_TARGET_DIR)/release/rookery$(SUFFIX)" explain >/dev/null
