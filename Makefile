# A thin front to CMake. Each goal first installs the Debian packages that it needs and that are missing.
#   make              build the driver, the smalti command and the examples
#   make demo         render the demo, headless, to build/demo.png
#   make test         unit, rendering and window tests, and a fixed part of piglit
#   make test-aarch64 cross-build for AArch64, test it under qemu-user, and compare its pictures with this build's
#   make conformance  all of piglit's quick profile   [FILTER=regex] [PEER=results.tsv]
#   make fuzz         the libFuzzer targets, in turn   [FILTER=regex] [SECONDS=60] [CORPUS=folder]
#   make bench        the benchmark, beside llvmpipe  [FILTER=regex]
#   make clients      real programs, beside llvmpipe  [FILTER=regex]
#   make package      a .deb, a tarball and a wheel, in build/packages
#   make test-packages  install each in a minimal Debian root, and use it there
BUILD ?= build
export PYTHONDONTWRITEBYTECODE = 1
# Regular expressions reach the harnesses through the environment, where no shell reads them.
override FILTER := $(value FILTER)
export FILTER

FUZZ_FLAGS = -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS='-O1 -gline-tables-only' \
    -DSMALTI_TESTS=ON -DSMALTI_SANITIZE=address,undefined,fuzzer-no-link

define build # packages, CMake's options, targets
	@tools/install-packages $(1)
	@cmake -S . -B $(BUILD) -G Ninja $(2) $(CMAKE_FLAGS) >/dev/null
	@cmake --build $(BUILD) --target $(3)
endef

.PHONY: all demo test test-aarch64 conformance fuzz bench clients package test-packages clean
.NOTPARALLEL:

all:
	$(call build,build,,all)

demo:
	$(call build,build,,smalti_command example_demo)
	$(BUILD)/bin/smalti run $(BUILD)/examples/demo --png $(BUILD)/demo.png

test:
	$(call build,build test,-DSMALTI_TESTS=ON,all)
	ctest --test-dir $(BUILD) --output-on-failure --parallel $$(nproc)
	python3 -m harness.piglit --build $(BUILD) --expect tests/piglit-expected.txt

test-aarch64:
	$(call build,build test aarch64,,smalti_command bench_scenes)
	@tools/fetch-arm64-libraries $(BUILD)-aarch64/arm64
	@cmake -S . -B $(BUILD)-aarch64 -G Ninja --toolchain tools/aarch64.cmake -DSMALTI_TESTS=ON $(CMAKE_FLAGS) >/dev/null
	@cmake --build $(BUILD)-aarch64 --target emulated_tests
	ctest --test-dir $(BUILD)-aarch64 --label-regex emulated --output-on-failure --parallel $$(nproc)
	python3 -m harness.same_bits --quick --build $(BUILD) --other $(BUILD)-aarch64 --emulator 'qemu-aarch64 -L $(BUILD)-aarch64/arm64'

conformance:
	$(call build,build test,,smalti_command)
	python3 -m harness.piglit --build $(BUILD) $(if $(PEER),--peer '$(PEER)') -- "$$FILTER"

fuzz: override BUILD := $(BUILD)-fuzz
fuzz:
	$(call build,build test fuzz,$(FUZZ_FLAGS),fuzz_targets)
	python3 -m harness.fuzz --build $(BUILD) $(if $(SECONDS),--seconds '$(SECONDS)') $(if $(CORPUS),--corpus '$(CORPUS)') -- "$$FILTER"

bench:
	$(call build,build bench,,bench_programs)
	python3 -m harness.bench --build $(BUILD) -- "$$FILTER"

clients:
	$(call build,build bench,,bench_programs)
	python3 -m harness.clients --build $(BUILD) -- "$$FILTER"

package:
	$(call build,build package,,installed_files)
	cpack --config $(BUILD)/CPackConfig.cmake
	python3 -m venv $(BUILD)/pip
	$(BUILD)/pip/bin/pip wheel --quiet --no-deps --config-settings=build-dir=$(BUILD)-wheel --wheel-dir $(BUILD)/packages .

test-packages: package
	@tools/install-packages test-packages
	$$([ $$(id -u) = 0 ] || echo sudo) env SMALTI_BUILD=$(BUILD) python3 -B -m unittest discover --verbose --start-directory tests/packages

clean:
	cmake --build $(BUILD) --target clean
