# Shortcuts. CMake does the building.
.PHONY: all demo test bench bench-cluster lint clean configured
.NOTPARALLEL:

all: configured
	cmake --build build --target narabi

demo: all
	examples/demo build/bin/narabi

test: configured
	@tools/setup test
	cmake --build build
	ctest --test-dir build --output-on-failure --no-tests=error

bench: all
	@tools/setup bench
	python3 bench/run.py

bench-cluster: all
	@tools/setup test
	python3 bench/cluster/run.py

lint: configured
	@tools/setup lint
	tools/lint

clean:
	rm -rf build

configured:
	@tools/setup build
	@test -f build/build.ninja || cmake --preset default
