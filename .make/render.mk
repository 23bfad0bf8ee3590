# Drawing is in modules that are loaded on first use: see lib/base/module.h. Each is built only if its
# packages are installed, or are about to be.
PACKAGES += pkg-config libgl-dev libegl1 libegl-mesa0 libgl1-mesa-dri libdeflate-dev libassimp-dev libwebp-dev
PACKAGES += librsvg2-dev
CI_PACKAGES += chromium python3

LIB_SOURCES := $(filter-out $(wildcard formats/*/draw/*.c),$(LIB_SOURCES))
LIB_LIBS += -ldl

DRAW_SOURCES := $(filter-out lib/render/codecs/%,$(wildcard lib/render/*/*.c formats/*/draw/*.c)) $(BUILD)/draw_rules.c
DRAW_OBJECTS := $(DRAW_SOURCES:%.c=$(BUILD)/obj/%.o)

has_header = $(shell $(CC) $(CPPFLAGS) -M -x c -include $1 /dev/null >/dev/null 2>&1 && echo yes)
HAS_DRAW = $(and $(call has_header,GL/glcorearb.h),$(call has_header,stb/stb_image.h))
CODECS = $(if $(call has_header,assimp/cfileio.h),model) $(if $(call has_header,webp/decode.h),webp) \
	$(shell pkg-config --atleast-version=2.52 librsvg-2.0 2>/dev/null && echo svg)
SVG_FLAGS = $(patsubst -I%,-isystem%,$(shell pkg-config --cflags librsvg-2.0))

# A second make, so that it looks for the packages after `setup` has installed them.
.PHONY: modules
all: modules
modules: $(BUILD)/libscenetool.a
	@$(if $(HAS_DRAW),$(MAKE) -s --no-print-directory $(patsubst %,$(BUILD)/scenetool-%.so,draw $(CODECS)), \
		echo "Built without render and pick, which need the headers of OpenGL and stb: see \`make setup\`.")

$(BUILD)/scenetool-draw.so: $(DRAW_OBJECTS)
$(BUILD)/scenetool-draw.so: MODULE_LIBS = $(if $(call has_header,libdeflate.h),-ldeflate)
$(BUILD)/obj/lib/render/assets/stb.o: PRIVATE_FLAGS += $(if $(call has_header,libdeflate.h),-DSCT_WITH_LIBDEFLATE)
$(BUILD)/obj/lib/render/assets/stb.o: WARNINGS := -w

$(BUILD)/scenetool-model.so: $(BUILD)/obj/lib/render/codecs/model.o $(BUILD)/obj/lib/render/list/geometry.o
$(BUILD)/scenetool-model.so: MODULE_LIBS = -lassimp

$(BUILD)/scenetool-webp.so: $(BUILD)/obj/lib/render/codecs/webp.o
$(BUILD)/scenetool-webp.so: MODULE_LIBS = -lwebp

$(BUILD)/scenetool-svg.so: $(BUILD)/obj/lib/render/codecs/svg.o
$(BUILD)/scenetool-svg.so: MODULE_LIBS = $(shell pkg-config --libs librsvg-2.0)
$(BUILD)/obj/lib/render/codecs/svg.o $(BUILD)/tidy/lib/render/codecs/svg.ok: PRIVATE_FLAGS += $(SVG_FLAGS)

# A module has its own copy of the library, which it must neither export nor mix with the program's. Apple's linker
# binds names that way unasked.
MODULE_FLAGS := $(if $(filter Darwin,$(shell uname)),,-Wl$(comma)--exclude-libs$(comma)ALL -Wl$(comma)--as-needed)

$(BUILD)/scenetool-%.so: $(BUILD)/libscenetool.a
	$(CC) -shared $(MODULE_FLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) \
		$(BUILD)/libscenetool.a $(MODULE_LIBS) $(LIB_LIBS) -lm

test: $(BUILD)/tests/tools/pixel
$(BUILD)/tests/tools/pixel: TEST_LIBS = -lstb
$(BUILD)/tests/bench/quads: TEST_LIBS = -lOSMesa

# An engine is drawn if it has a draw/ folder.
$(BUILD)/draw_rules.c: $(wildcard formats/*/draw/draw.h)
	@mkdir -p $(@D)
	@printf '%s\n' $^ | cut -d/ -f2 | awk '{ print "#include \"" $$1 "/draw/draw.h\""; \
		all = all "{ &sct_engine_" $$1 ", sct_" $$1 "_draw }, " } \
		END { print "const sct_draw_rules sct_all_draw_rules[] = { " all "{ NULL, NULL } };" }' >$@

# A page as a C string: its page.html, with the styles and scripts that it needs, in their order.
SHARED_PAGE_FILES := lib/render/review/common.css lib/render/review/common.js
$(BUILD)/%_page.c:
	@mkdir -p $(@D)
	@{ echo 'const char sct_$*_page[] = ""' && \
		sed $(foreach file,$(filter %.css,$^),-e '/^<style>$$/r $(file)') \
			$(foreach file,$(filter %.js,$^),-e '/^<script>$$/r $(file)') $(filter %.html,$^) | \
		sed -e 's/[\\"?]/\\&/g' -e 's/.*/"&\\n"/' && echo ';'; } >$@

REVIEW_PAGE_SOURCE := $(BUILD)/review_page.c
REVIEW_SCRIPTS := $(patsubst %,lib/render/review/%.js,cards pictures marks viewer overview page)
$(REVIEW_PAGE_SOURCE): $(SHARED_PAGE_FILES) $(addprefix lib/render/review/page.,html css) $(REVIEW_SCRIPTS)
$(BUILD)/scenetool-draw.so: $(REVIEW_PAGE_SOURCE:%.c=$(BUILD)/obj/%.o)
