# tests/faults is the command with a shim between it and the C library; tests/cli/faults*.sh drive it.
# `make test ONLY=faults FAULT_STEPS=0` tries every step, also where the suites ask for a sample.
.PHONY: test-threads

FAULTY := $(BUILD)/tests/faults
FAULTY_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/faults/*.c))
WRAPPED := open64 read pread64 mmap64 write fsync syncfs close rename link mkdir chmod remove flock malloc calloc realloc

test: $(FAULTY)/faulty

# Other libraries are taken as archives where the system has those, so that their allocations fail too.
$(FAULTY)/faulty: $(FAULTY_OBJECTS) $(CMD_OBJECTS) $(BUILD)/libscenetool.a
	@mkdir -p $(@D)
	@echo $(CC) -o $@ ...; $(CC) $(CFLAGS) $(LDFLAGS) -rdynamic $(WRAPPED:%=-Wl,--wrap=%) -Wl,--wrap=main -o $@ $^ \
		$(foreach name,yaml $(PACK_LIBS),$(call archive_or_flag,$(name))) $(LIB_LIBS)

# The suites in which several threads are at work, under ThreadSanitizer.
test-threads:
	@$(MAKE) -s --no-print-directory $(BUILD)/threads/scenetool BUILD=$(BUILD)/threads CFLAGS="-O0 -g1 -fsanitize=thread"
	@BUILD=$(abspath $(BUILD)/threads) tests/run tests/threads/*.sh
