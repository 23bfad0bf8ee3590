.PHONY: lint format lint-format lint-layers lint-compile lint-shell lint-scripts lint-man lint-tidy

C_FILES := $(shell find cmd lib formats tests -name '*.[ch]')
SHELL_FILES := $(wildcard .ci/run $(addprefix .make/,setup demo install deb abi windows godot4 godot-classes layers) tests/run tests/*/*.sh \
	tests/windows/run tests/windows/bin/*)
MAN_PAGES := $(wildcard man/*.[1-8])
TIDY_STAMPS := $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))

lint: lint-format lint-layers lint-compile lint-shell lint-scripts lint-man lint-tidy

lint-tidy: $(TIDY_STAMPS)

format:
	@clang-format -i $(C_FILES)

lint-format:
	@clang-format --dry-run -Werror $(C_FILES)

lint-layers:
	@.make/layers $(PRIVATE_FLAGS) $(CPPFLAGS)

lint-compile:
	@$(MAKE) -s --no-print-directory all BUILD=$(BUILD)/strict CFLAGS="-O0 -Werror"

lint-shell:
	shellcheck -x $(SHELL_FILES)

# The pages' scripts. Debian's ESLint is too old to read them.
SCRIPT_TOOLS ?= $(BUILD)/script-tools
CHECK_TYPES := tsc --allowJs --checkJs --strict --noEmit --target es2023
$(SCRIPT_TOOLS):
	micromamba create --yes --quiet --prefix $(abspath $@) --channel conda-forge eslint=10 typescript=5

lint-scripts: export CONDA_PREFIX := $(abspath $(SCRIPT_TOOLS))
lint-scripts: export PATH := $(abspath $(SCRIPT_TOOLS))/bin:$(PATH)
lint-scripts: | $(SCRIPT_TOOLS)
	NODE_PATH=$(CONDA_PREFIX)/lib/node_modules eslint --config .make/eslint.cjs --max-warnings 0 lib
	$(CHECK_TYPES) lib/render/review/common.js lib/web/server/page.js
	$(CHECK_TYPES) lib/render/review/*.js

lint-man:
	mandoc -T lint -W warning $(MAN_PAGES) </dev/null

$(BUILD)/tidy/%.ok: %.c .clang-tidy $(filter %.h,$(C_FILES))
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(PRIVATE_FLAGS) -Itests $(CPPFLAGS) 2>/dev/null
	@touch $@
