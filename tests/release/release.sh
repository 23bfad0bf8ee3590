#!/bin/bash
# Whole builds of the last commit, as users get it.
. tests/support/suite.sh
. tests/support/installed.sh

# builds_and_installs FOLDER [VARIABLE...]
builds_and_installs() {
    make -s -j"$(nproc)" -C "$1" BUILD=build install PREFIX="$PWD/prefix" "${@:2}" >"$OUT"
    rm -rf "$1"
    does_the_five_jobs "$PWD/prefix"
    links_with_pkg_config "$PWD/prefix"
    links_with_cmake "$PWD/prefix"
}

test_the_tarball_builds() {
    in_checkout dist
    tar -xzf "$BUILD"/scenetool-*.tar.gz
    builds_and_installs scenetool-*
}

test_a_clone_builds_with_clang() {
    git -c safe.directory='*' clone -q "file://$ROOT" clone
    builds_and_installs clone CC=clang
}

run_suite
