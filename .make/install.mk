# Installing and releasing: see scenetool-install(7).
.PHONY: install uninstall dist deb abi test-install test-release

CI_PACKAGES += cmake dpkg-dev zsh fish

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man

# Some shells leave the ~ of PREFIX=~/.local as it is.
shell_path = '$(subst ','\'',$(if $(filter ~ ~/%,$(firstword $1)),$(subst ~,$(HOME),$1),$1))'
INSTALL_PARTS := command library development renderer web importers
INSTALL_ENV = $(foreach name,BUILD DESTDIR PREFIX BINDIR LIBDIR INCLUDEDIR DATADIR MANDIR, \
	$(name)=$(call shell_path,$($(name)))) VERSION=$(VERSION) SONAME=$(SONAME) LIBS='$(strip $(LIB_LIBS))' \
	MODULE_FILES='$(patsubst %,scenetool-%.so,draw $(notdir $(basename $(wildcard lib/render/codecs/*.c))))' \
	POINTER_SIZE=$(lastword $(shell echo __SIZEOF_POINTER__ | $(CC) $(CFLAGS) -E -P -))

install: all
	@$(INSTALL_ENV) .make/install add $(INSTALL_PARTS)
	@echo Installed $(call shell_path,$(DESTDIR))$(call shell_path,$(BINDIR))/scenetool.

uninstall:
	@$(INSTALL_ENV) .make/install remove $(INSTALL_PARTS)

deb: all
	@$(INSTALL_ENV) .make/deb

dist:
	@test -e .git || { echo "The tarball is made from the last commit, and this is no git checkout." >&2; exit 1; }
	@git diff --quiet HEAD || echo "Changes that are not committed are left out." >&2
	@mkdir -p $(BUILD)
	git -c tar.umask=022 archive --prefix=scenetool-$(VERSION)/ -o $(BUILD)/scenetool-$(VERSION).tar.gz HEAD

abi: $(BUILD)/libscenetool.so
	.make/abi $< >lib/libscenetool.abi

$(BUILD)/actionlint:
	micromamba create --yes --quiet --prefix $(abspath $@) --channel conda-forge actionlint

test-install: all static $(BUILD)/actionlint
	@$(TEST_ENV) tests/run $(wildcard tests/install/*$(ONLY)*.sh)

# Too slow for CI: whole builds from the tarball and from a clone, and bare Debian systems, which take root.
test-release: all
	@$(TEST_ENV) tests/run $(wildcard tests/release/*$(ONLY)*.sh)
