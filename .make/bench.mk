# Each tests/bench/*.sh prints ratios to a peer; the programs beside them are its generators and peers.
# With OLD=FOLDER, each job that can be repeated is also timed against the build in that folder.
.PHONY: bench

BENCH_PROGRAMS := $(patsubst tests/%.c,$(BUILD)/tests/%,$(wildcard tests/bench/*.c))

bench: all $(BENCH_PROGRAMS)
	@for script in $(wildcard tests/bench/*$(ONLY)*.sh); do $(TEST_ENV) bash $$script || exit; done
