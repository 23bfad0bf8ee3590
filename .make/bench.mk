# Each tests/bench/*.sh prints ratios to a peer; the programs beside them are its generators and peers.
.PHONY: bench

BENCH_PROGRAMS := $(patsubst tests/%.c,$(BUILD)/tests/%,$(wildcard tests/bench/*.c))

bench: all $(BENCH_PROGRAMS)
	@for script in $(wildcard tests/bench/*$(ONLY)*.sh); do $(TEST_ENV) bash $$script || exit; done
