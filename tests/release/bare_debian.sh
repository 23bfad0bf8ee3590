#!/bin/bash
# Debian systems with nothing but make, from the mirror that this machine uses. It takes root.
# RELEASES names those to build on. With KEEP=FOLDER they stay in that folder, and the next run uses them again.
. tests/support/suite.sh
. tests/support/installed.sh

# shellcheck disable=SC2016
read -r MIRROR OWN_RELEASE < <(apt-get indextargets --format '$(REPO_URI) $(RELEASE)' 'Label: Debian' | grep -v -- '-[a-z]*$')

# bootstrap RELEASE FOLDER: makes the system that `inside` enters, with the last commit in /root/scenetool.
bootstrap() {
    system=$2
    if [ ! -e "$system/etc/apt/apt.conf.d/from-the-host" ]; then
        debootstrap --variant=minbase --include=make "$1" "$system" "$MIRROR" >"$OUT" || fail "$(tail "$OUT")"
        apt-config dump Acquire::http >"$system/etc/apt/apt.conf.d/from-the-host"
    fi
    in_checkout dist
    rm -rf "$system/root/scenetool"
    mkdir "$system/root/scenetool"
    tar -xzf "$BUILD"/scenetool-*.tar.gz -C "$system/root/scenetool" --strip-components=1
}

# inside COMMAND: its mounts end with it, and its output stays in the system's /root/log.
inside() {
    # shellcheck disable=SC2016
    unshare --mount sh -c 'mount -t proc proc "$1/proc" && mount --rbind /dev "$1/dev" &&
        exec env -i PATH=/usr/sbin:/usr/bin HOME=/root MAKEFLAGS="-j$(nproc)" chroot "$1" bash -ec "cd /root/scenetool; $2"' \
        sh "$system" "$1" >"$system/root/log" 2>&1 || fail "in $system: $1"$'\n'"$(tail -n 40 "$system/root/log")"
}

# shellcheck disable=SC2016
test_the_readmes_commands_work_with_no_warning_on_debian_12_and_13() {
    for release in ${RELEASES:-bookworm trixie}; do
        bootstrap "$release" "${KEEP:-$PWD}/$release"
        inside "$(sed -n '/^```sh/,/^```$/{p; /^```$/q}' "$ROOT/README.md" | grep '^make')"$'\nmake static'
        has "$system/root/log" "passed, 0 failed"
        lacks "$system/root/log" "[-W"
    done
}

# shellcheck disable=SC2016
test_the_static_program_and_the_packages_work_on_a_bare_debian() {
    bootstrap "$OWN_RELEASE" "$PWD/bare"
    in_checkout static deb
    cp "$BUILD"/static/scenetool "$BUILD"/deb/*.deb bare/tmp
    inside '/tmp/scenetool check --strict testdata/godot/acorn
        apt-get update; apt-get install -y --no-install-recommends git /tmp/scenetool_*.deb
        [ -z "$(dpkg -l | grep mesa)" ]
        apt-get install -y --no-install-recommends /tmp/scenetool-{render,import}_*.deb
        mkdir /tmp/demo; .make/demo /tmp/demo'
}

run_suite
