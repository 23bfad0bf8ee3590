# make windows cross-builds a zip, and make test-windows runs it under wine: see scenetool-windows(7).
.PHONY: windows setup-windows test-windows

WINDOWS_PACKAGES := gcc-mingw-w64-x86-64-win32 libz-mingw-w64-dev mandoc zip
CI_PACKAGES += $(WINDOWS_PACKAGES) wine wine64 unzip

WINDOWS_TARGET := x86_64-w64-mingw32
WINDOWS_CC ?= $(WINDOWS_TARGET)-gcc
WINDOWS_CFLAGS ?= -O2
# Holds include/, lib/ and bin/ with libyaml and zstd for Windows. This one is fetched.
FETCHED_PREFIX := $(BUILD)/windows/conda/Library
WINDOWS_PREFIX ?= $(FETCHED_PREFIX)
# Where the libraries that are only headers are: xxHash, stb and OpenGL's.
HEADER_PREFIX ?= /usr/include

WINDOWS_BUILD ?= $(BUILD)/windows
WINDOWS_NAME := scenetool-$(VERSION)-windows-x86_64
WINDOWS_FOLDER := $(WINDOWS_BUILD)/$(WINDOWS_NAME)
WINDOWS_HEADERS := $(BUILD)/windows/include

windows_objects = $(patsubst %.c,$(WINDOWS_BUILD)/obj/%.o,$(filter-out lib/base/os_posix% cmd/support/os_posix.c,$1))
WINDOWS_LIB_OBJECTS := $(call windows_objects,$(LIB_SOURCES) $(filter lib/%,$(WINDOWS_ONLY)))
WINDOWS_CMD_OBJECTS := $(call windows_objects,$(CMD_SOURCES) $(filter cmd/%,$(WINDOWS_ONLY)))
WINDOWS_DRAW_OBJECTS := $(call windows_objects,$(DRAW_SOURCES) $(REVIEW_PAGE_SOURCE))

# MinGW's printf, since the system's rounds in a way of its own and files would differ from Linux's.
WINDOWS_FLAGS := -std=c11 -D_WIN32_WINNT=0x0a00 -D__USE_MINGW_ANSI_STDIO -Ilib/include
WINDOWS_INCLUDES := -Ilib -Iformats -isystem $(WINDOWS_HEADERS)
WINDOWS_LINK = $(WINDOWS_CC) $(WINDOWS_CFLAGS) -s -static-libgcc -Wl,--no-insert-timestamp,--stack,8388608
WINDOWS_LIBS := $(WINDOWS_PREFIX)/bin/yaml.dll $(WINDOWS_PREFIX)/bin/zstd.dll -l:libz.a -lbcrypt

setup-windows:
	@.make/setup $(WINDOWS_PACKAGES) libxxhash-dev libstb-dev libgl-dev fonts-open-sans

$(FETCHED_PREFIX)/bin/zstd.dll:
	@.make/windows fetch $(BUILD)/windows/conda

$(WINDOWS_HEADERS)/ready: $(filter $(FETCHED_PREFIX)/%,$(WINDOWS_PREFIX)/bin/zstd.dll) | $(filter setup%,$(MAKECMDGOALS))
	@.make/windows headers $(WINDOWS_CC) $(@D) $(WINDOWS_PREFIX) $(HEADER_PREFIX)

$(WINDOWS_BUILD)/obj/cmd/%.o: cmd/%.c | $(WINDOWS_HEADERS)/ready
	@mkdir -p $(@D)
	$(WINDOWS_CC) $(WINDOWS_FLAGS) $(WARNINGS) $(WINDOWS_CFLAGS) -MMD -MP -c $< -o $@

$(WINDOWS_BUILD)/obj/%.o: %.c | $(WINDOWS_HEADERS)/ready
	@mkdir -p $(@D)
	$(WINDOWS_CC) $(WINDOWS_FLAGS) $(WINDOWS_INCLUDES) -DSCT_BUILDING_DLL $(WARNINGS) $(WINDOWS_CFLAGS) -MMD -MP -c $< -o $@

$(WINDOWS_BUILD)/obj/lib/render/assets/stb.o: WARNINGS := -w

$(WINDOWS_BUILD)/library.a: $(WINDOWS_LIB_OBJECTS)
	@rm -f $@
	@$(WINDOWS_TARGET)-ar qcs $@ $^

$(WINDOWS_BUILD)/libscenetool.dll: $(WINDOWS_LIB_OBJECTS)
	@echo $(WINDOWS_CC) -o $@ ...; $(WINDOWS_LINK) -shared -Wl,--out-implib,$(@D)/scenetool.lib -o $@ $^ $(WINDOWS_LIBS)

$(WINDOWS_BUILD)/scenetool.exe: $(WINDOWS_CMD_OBJECTS) $(WINDOWS_BUILD)/library.a
	@echo $(WINDOWS_CC) -o $@ ...; $(WINDOWS_LINK) -municode -o $@ $^ $(WINDOWS_LIBS)

$(WINDOWS_BUILD)/scenetool-draw.dll: $(WINDOWS_DRAW_OBJECTS) $(WINDOWS_BUILD)/library.a
	@echo $(WINDOWS_CC) -o $@ ...; $(WINDOWS_LINK) -shared -o $@ $^ $(WINDOWS_LIBS)

$(WINDOWS_FOLDER).zip: $(addprefix $(WINDOWS_BUILD)/,scenetool.exe libscenetool.dll scenetool-draw.dll) \
		.make/windows README.md $(wildcard man/*)
	@.make/windows archive $(WINDOWS_FOLDER) $(WINDOWS_PREFIX)

windows: $(WINDOWS_FOLDER).zip
	@echo Made $<.

-include $(shell find $(WINDOWS_BUILD)/obj -name '*.d' 2>/dev/null)

$(WINDOWS_ONLY:%.c=$(BUILD)/tidy/%.ok): PRIVATE_FLAGS = --target=$(WINDOWS_TARGET) $(WINDOWS_FLAGS) -Ilib \
	-isystem /usr/$(WINDOWS_TARGET)/include

# Suites of which no test can run under wine.
NOT_UNDER_WINE := $(patsubst %,tests/cli/%.sh,engine_contract faults% git_% hook_% init library limits manual outputs render_% \
	repository resolve_web staged typed_values unloaded_files vcs)
WINE_SUITES = $(filter-out $(NOT_UNDER_WINE),$(wildcard tests/windows/*$(ONLY)*.sh tests/cli/*$(ONLY)*.sh))

$(WINDOWS_BUILD)/tests/echo.exe: WINDOWS_LINK += -municode
$(WINDOWS_BUILD)/tests/%.exe: $(WINDOWS_BUILD)/obj/tests/windows/%.o $(WINDOWS_BUILD)/library.a
	@mkdir -p $(@D)
	$(WINDOWS_LINK) -o $@ $^ -lbcrypt

$(BUILD)/windows/zstd-for-linux: | $(WINDOWS_HEADERS)/ready
	micromamba create --yes --quiet --prefix $(abspath $@) --channel conda-forge zstd=$$(sed -n \
		's/^#define ZSTD_VERSION_[A-Z]* *\([0-9][0-9]*\).*/\1/p' $(WINDOWS_HEADERS)/zstd.h | paste -sd .)

test-windows: all $(WINDOWS_FOLDER).zip $(BUILD)/windows/zstd-for-linux $(WINDOWS_BUILD)/tests/echo.exe \
		$(WINDOWS_BUILD)/tests/holder.exe $(BUILD)/tests/examples/load_scene
	@$(TEST_ENV) tests/windows/run $(WINDOWS_FOLDER).zip $(WINE_SUITES)
