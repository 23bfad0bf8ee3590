# make               build/scenetool and the libraries
# make setup         install the packages that are missing (Debian and Ubuntu), or list them
# make demo          show a whole merge, and the other jobs, on the sample games
# make install       also uninstall, dist, deb, static and windows: see scenetool-install(7)
# make test          the tests; test-sanitized runs them under ASan and UBSan, and test-threads some under TSan
# make test-corpus   the tests on real projects, which need ../shared, and in the real Godot 3 and 4
# make test-install  installed copies, packages, the ABI and the CI recipes; test-release, whole builds
# make test-windows  the tests under wine
# make lint          formatting, static analysis, and the compiler with -Werror
# make fuzz          libFuzzer, ten minutes a target
# make bench         speed, as ratios to peers in the same run

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all setup clean

comma := ,
BUILD ?= build
CFLAGS ?= -O2 -g
VERSION := $(shell sed -n 's/^\#define SCT_VERSION "\(.*\)"/\1/p' lib/include/scenetool/base.h)
SONAME := libscenetool.so.0
SONAME_FLAG := $(if $(filter Darwin,$(shell uname)),-install_name$(comma)@rpath/,-soname$(comma))

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wvla -Wformat=2 -Wno-format-truncation \
    -Wno-unknown-warning-option
PUBLIC_FLAGS := -std=c11 -D_DEFAULT_SOURCE -D_FILE_OFFSET_BITS=64 -Ilib/include
PRIVATE_FLAGS := $(PUBLIC_FLAGS) -Ilib -Iformats
# The rule that is written names $(BUILD) itself, so it holds however that folder is spelled next time.
NOTE_HEADERS = -MMD -MP -MT '$$(BUILD)$(@:$(BUILD)%=%)'
YAML_LINK = -lyaml
LIB_LIBS = $(YAML_LINK) -pthread -lm

WINDOWS_ONLY := $(wildcard lib/base/os_windows*.c cmd/support/os_windows.c tests/windows/*.c)
LIB_SOURCES := $(filter-out $(WINDOWS_ONLY),$(sort $(wildcard lib/*/*.c formats/*/*.c formats/*/*/*.c))) $(BUILD)/engines.c
CMD_SOURCES := $(filter-out $(WINDOWS_ONLY),$(sort $(wildcard cmd/*.c cmd/support/*.c)))
LIB_OBJECTS = $(LIB_SOURCES:%.c=$(BUILD)/obj/%.o)
CMD_OBJECTS = $(CMD_SOURCES:%.c=$(BUILD)/obj/%.o)

# Each part's own targets and flags.
include $(sort $(wildcard .make/*.mk))

# With `setup` among the goals, nothing is compiled until it has finished, even under -j.
AFTER_SETUP := $(filter setup,$(MAKECMDGOALS))

all: $(BUILD)/scenetool $(BUILD)/scenetool-unityyamlmerge $(BUILD)/libscenetool.a $(BUILD)/libscenetool.so

setup:
	@.make/setup $(PACKAGES)

# The command sees only the public headers.
$(BUILD)/obj/cmd/%.o: cmd/%.c | $(AFTER_SETUP)
	@mkdir -p $(@D)
	$(CC) $(PUBLIC_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(NOTE_HEADERS) -c $< -o $@

$(BUILD)/obj/%.o: %.c | $(AFTER_SETUP)
	@mkdir -p $(@D)
	$(CC) $(PRIVATE_FLAGS) $(WARNINGS) -fPIC -fvisibility=hidden $(CPPFLAGS) $(CFLAGS) $(NOTE_HEADERS) -c $< -o $@

# The engines are the folders of formats/, in the order of their priorities.
$(BUILD)/engines.c: $(wildcard formats/*/engine.c)
	@mkdir -p $(@D)
	@grep -H '\.priority =' $^ | sort -k4n | cut -d/ -f2 | awk 'BEGIN { print "#include \"engine/engine.h\"" } \
		{ print "extern const sct_engine sct_engine_" $$1 ";"; all = all "&sct_engine_" $$1 ", " } \
		END { print "const sct_engine *const sct_engines[] = { " all "NULL };" }' >$@

# Several folders have files of one name, which `ar r` would take for one member.
$(BUILD)/libscenetool.a: $(LIB_OBJECTS)
	@rm -f $@
	@echo $(AR) qcs $@ ...; $(AR) qcs $@ $^

$(BUILD)/libscenetool.so.$(VERSION): $(LIB_OBJECTS)
	@echo $(CC) -shared -o $@ ...; $(CC) -shared -Wl,$(SONAME_FLAG)$(SONAME) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIB_LIBS)

$(BUILD)/libscenetool.so: $(BUILD)/libscenetool.so.$(VERSION)
	ln -sf $(<F) $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $@

# Linked statically to our own library: a hook pays for every shared object at every start.
$(BUILD)/scenetool: $(CMD_OBJECTS) $(BUILD)/libscenetool.a
	@echo $(CC) -o $@ ...; $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIB_LIBS)

# The same program, taking UnityYAMLMerge's arguments.
$(BUILD)/scenetool-unityyamlmerge: $(BUILD)/scenetool
	ln -sf $(<F) $@

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
