# tests/unit/*.c are cmocka programs, which may use the private headers. tests/cli/*.sh drive the command, and
# tests/corpus/*.sh do so on real projects. `make test ONLY=merge` runs those whose names hold that word.
.PHONY: test test-sanitized test-corpus corpus

SHARED ?= ../shared
CORPUS ?= build/corpus
GODOT4 ?= build/godot4/godot4
SANITIZE := -Og -DXXH_NO_INLINE_HINTS -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

TEST_SUPPORT := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/support/*.c))
UNIT_TESTS := $(patsubst tests/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/*$(ONLY)*.c))
CORPUS_PROGRAMS := $(patsubst tests/%.c,$(BUILD)/tests/%,$(wildcard tests/corpus/*.c))
TEST_ENV = BUILD=$(abspath $(BUILD)) SHARED=$(abspath $(SHARED)) CORPUS=$(abspath $(CORPUS)) GODOT4=$(abspath $(GODOT4))

$(BUILD)/obj/tests/%.o: PRIVATE_FLAGS += -Itests
$(BUILD)/obj/tests/%.o: WARNINGS := -Wall

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(TEST_SUPPORT) $(BUILD)/libscenetool.a
	@mkdir -p $(@D)
	@echo $(CC) -o $@ ...; $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIB_LIBS) $(TEST_LIBS) -lcmocka -lm

$(BUILD)/tests/unit/out_of_memory: TEST_LIBS += -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc

test: $(BUILD)/tests/tools/elsewhere $(BUILD)/tests/tools/localized
$(BUILD)/tests/tools/localized: $(BUILD)/obj/tests/tools/localized.o $(CMD_OBJECTS) $(BUILD)/libscenetool.a
	@mkdir -p $(@D)
	@echo $(CC) -o $@ ...; $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIB_LIBS)

# The command and its drawing module, with an engine that only reads in place of the real ones.
test: $(BUILD)/tests/engine/scenetool $(BUILD)/tests/engine/scenetool-draw.so
$(BUILD)/tests/engine/scenetool: $(BUILD)/obj/tests/engine/toy.o $(CMD_OBJECTS) $(BUILD)/libscenetool.a
	@mkdir -p $(@D)
	@echo $(CC) -o $@ ...; $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIB_LIBS)

$(BUILD)/tests/engine/scenetool-draw.so: $(BUILD)/obj/tests/engine/toy.o $(DRAW_OBJECTS) $(REVIEW_PAGE_SOURCE:%.c=$(BUILD)/obj/%.o) $(BUILD)/libscenetool.a
	@mkdir -p $(@D)
	@echo $(CC) -shared -o $@ ...; $(CC) -shared $(MODULE_FLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIB_LIBS) -ldeflate -lm

test: all $(UNIT_TESTS)
	@$(TEST_ENV) tests/run $(UNIT_TESTS) $(wildcard tests/cli/*$(ONLY)*.sh)

# A process starts slowly here, so fewer faults are tried, and projects are merged only one way round. The leak
# checker's guess at the thread-local blocks of loaded modules is sometimes wrong, and crashes it.
test-sanitized:
	@ONE_WAY=1 FAULT_STEPS=$${FAULT_STEPS:-4} ASAN_OPTIONS=intercept_tls_get_addr=0 \
		$(MAKE) --no-print-directory test BUILD=$(BUILD)/sanitized CFLAGS="$(SANITIZE)"

corpus:
	@$(SHARED)/corpus/unpack $(CORPUS)

build/godot4/godot4:
	@.make/godot4 $(@D)

test-corpus: all corpus $(GODOT4) $(CORPUS_PROGRAMS)
	@$(TEST_ENV) tests/run $(wildcard tests/corpus/*$(ONLY)*.sh)

bench: $(if $(filter %/pck.sh,$(wildcard tests/bench/*$(ONLY)*.sh)),$(GODOT4))
