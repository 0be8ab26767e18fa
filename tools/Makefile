# The build that OpenBench asks for:
#   make -j EXE=<path> [EVALFILE=<network to embed>] [FEATURES=<Cargo features, such as tunable>]
# `make pgo`, with the same variables, builds with profile-guided optimisation.

EXE ?= rookery
ROOT := $(dir $(lastword $(MAKEFILE_LIST)))..
CARGO_TARGET_DIR ?= $(ROOT)/target

ifeq ($(OS),Windows_NT)
SUFFIX := .exe
endif

ifdef EVALFILE
export ROOKERY_NETWORK := $(if $(filter /%,$(EVALFILE))$(findstring :,$(EVALFILE)),,$(CURDIR)/)$(EVALFILE)
endif

CARGO_FLAGS = --release --locked --manifest-path "$(ROOT)/Cargo.toml" --features "$(FEATURES)"
OUTPUT = $(EXE:.exe=)$(SUFFIX)

# $(call install,BINARY). Running it shows a bad EVALFILE, which the build does not check.
define install
cp "$(1)" "$(OUTPUT)"
"$(1)" explain >/dev/null
endef

.PHONY: engine
engine:
	+cargo build $(CARGO_FLAGS) --target-dir "$(CARGO_TARGET_DIR)"
	$(call install,$(CARGO_TARGET_DIR)/release/rookery$(SUFFIX))

# It must be of the same LLVM version as rustc, as the one from `rustup component add llvm-tools` is.
LLVM_PROFDATA ?= $(shell rustc --print target-libdir)/../bin/llvm-profdata
PGO_DIR = $(abspath $(CARGO_TARGET_DIR))/pgo
# With an explicit target, build scripts and macros are not instrumented.
HOST = $(shell rustc --print host-tuple)
PGO_ENGINE = $(PGO_DIR)/$(HOST)/release/rookery$(SUFFIX)
BACKENDS := portable AVX2 AVX-512 NEON

# Each back end has its own copy of the search, and one that is not trained is optimised as cold code.
# The engine refuses the back ends that this processor lacks.
.PHONY: pgo
pgo:
	"$(LLVM_PROFDATA)" --version >/dev/null
	rm -rf "$(PGO_DIR)/profiles"
	+$(call pgo_build,-Cprofile-generate=$(PGO_DIR)/profiles)
	for backend in $(BACKENDS); do "$(PGO_ENGINE)" bench --backend $$backend 2>/dev/null | tail -n 1; done
	"$(LLVM_PROFDATA)" merge -o "$(PGO_DIR)/merged.profdata" "$(PGO_DIR)/profiles"
	+$(call pgo_build,-Cprofile-use=$(PGO_DIR)/merged.profdata)
	$(call install,$(PGO_ENGINE))

pgo_build = RUSTFLAGS="$(RUSTFLAGS) $(1)" cargo build $(CARGO_FLAGS) --target $(HOST) --target-dir "$(PGO_DIR)"
