# make static builds one Linux program that needs no other file: see scenetool-install(7).
.PHONY: static

STATIC_SOURCE := lib/base/module_static.c
LIB_SOURCES := $(filter-out $(STATIC_SOURCE),$(LIB_SOURCES))

static: $(BUILD)/static/scenetool $(BUILD)/static/scenetool-unityyamlmerge

# Our object comes before the archive, so the loader of modules is left out. The linker warns of each function that
# would load a part of glibc at run time, which the other system may not have.
$(BUILD)/static/scenetool: $(CMD_OBJECTS) $(STATIC_SOURCE:%.c=$(BUILD)/obj/%.o) $(BUILD)/libscenetool.a
	@mkdir -p $(@D)
	@echo $(CC) -static -o $@ ...; $(CC) -static -s -Wl,--fatal-warnings $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIB_LIBS)

$(BUILD)/static/scenetool-unityyamlmerge: $(BUILD)/static/scenetool
	ln -sf $(<F) $@
