#!/bin/bash
# make install, uninstall and deb, and what users build against them.
. tests/support/suite.sh
. tests/support/installed.sh

test_an_installed_copy_works_under_any_prefix_and_after_a_move() {
    in_checkout install PREFIX="$PWD/a prefix"
    links_with_pkg_config "$PWD/a prefix"
    mv "a prefix" moved
    does_the_five_jobs "$PWD/moved"
    links_with_cmake "$PWD/moved"
    ln -s "$PWD/moved/bin/scenetool" elsewhere
    expect 0 ./elsewhere render "$TESTDATA/hazel/lantern/Assets/Scenes/Title.hazel" -o title.png
}

test_uninstall_takes_away_just_what_install_brought() {
    mkdir -p stage/usr/bin
    touch stage/usr/bin/other
    in_checkout install DESTDIR="$PWD/stage" PREFIX=/usr LIBDIR=/usr/lib64
    for page in "$ROOT"/man/*.[1-8]; do [ -f "stage/usr/share/man/man${page##*.}/${page##*/}" ]; done
    if grep -rlF "$PWD" stage; then fail "DESTDIR is in an installed file"; fi
    in_checkout uninstall DESTDIR="$PWD/stage" PREFIX=/usr LIBDIR=/usr/lib64
    is "$(find stage ! -type d -o -name '*scenetool*')" stage/usr/bin/other
}

test_the_packages_work_and_only_the_renderer_needs_mesa() {
    in_checkout deb
    dpkg-deb --field "$BUILD"/deb/scenetool_*.deb Depends Recommends >"$OUT"
    lacks "$OUT" mesa
    lacks "$OUT" assimp
    lacks "$OUT" microhttpd
    has <(dpkg-deb --field "$BUILD"/deb/scenetool-web_*.deb Depends) microhttpd
    dpkg-deb --extract "$BUILD"/deb/scenetool_*.deb root
    expect 0 root/usr/bin/scenetool check "$TESTDATA/hazel/lantern"
    expect 2 root/usr/bin/scenetool render "$TESTDATA/hazel/lantern/Assets/Scenes/Title.hazel" -o title.png
    has "$ERR" "install the package scenetool-render"
    expect 1 root/usr/bin/scenetool pack root/usr/share/scenetool/testdata/pack/garden -o garden.pck
    has "$ERR" "install the package scenetool-import"
    for package in "$BUILD"/deb/*.deb; do dpkg-deb --extract "$package" root; done
    expect 0 root/usr/bin/scenetool pack root/usr/share/scenetool/testdata/pack/garden -o garden.pck
    [ -f root/usr/lib/scenetool/scenetool-web.so ]
    does_the_five_jobs "$PWD/root/usr"
    links_with_cmake "$PWD/root/usr"
    LD_LIBRARY_PATH=$(dirname "$(find "$PWD/root" -name libscenetool.so)") links_with_pkg_config "$PWD/root/usr"
}

test_each_header_compiles_alone_as_c_and_as_cpp() {
    for header in "$ROOT"/lib/include/scenetool/*.h; do
        echo "#include <scenetool/${header##*/}>" >alone.c
        cc -std=c11 -Wall -Wextra -pedantic -Werror -fsyntax-only -I"$ROOT/lib/include" alone.c
        c++ -x c++ -std=c++11 -Wall -Wextra -pedantic -Werror -fsyntax-only -I"$ROOT/lib/include" alone.c
    done
    printf '#include <scenetool/scenetool.h>\nint main() { return *sct_version() != *SCT_VERSION; }\n' >version.cpp
    c++ -I"$ROOT/lib/include" version.cpp -L"$BUILD" -Wl,-rpath,"$BUILD" -lscenetool -o version
    ./version
}

test_the_abi_is_the_listed_one() {
    (cd "$ROOT" && .make/abi "$BUILD/libscenetool.so") >now
    diff "$ROOT/lib/libscenetool.abi" now >&2 || fail "the ABI has changed; if that only adds to it, run \`make abi\`"
}

test_each_shell_completes_commands_options_and_choices() {
    for shell in bash zsh fish; do "$BUILD/scenetool" completions $shell >"completions.$shell"; done
    is "$(fish --no-config -c 'source completions.fish; complete -C "scenetool res"' | cut -f 1)" resolve
    is "$(fish --no-config -c 'source completions.fish; complete -C "scenetool merge --favor t"' | cut -f 1)" theirs
    zsh -fc 'compdef() { :; }; _arguments() { print -l -- "$@"; }; source completions.zsh
        words=(scenetool merge "") CURRENT=3; _scenetool' >"$OUT"
    has "$OUT" ':(ours theirs)'
    # shellcheck source=/dev/null
    source completions.bash
    for typed in 'merge-=merge-tree' 'merge --fav=--favor' 'merge --favor t=theirs'; do
        read -ra COMP_WORDS <<<"scenetool ${typed%=*}"
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _scenetool scenetool "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" || true
        is "${COMPREPLY[*]}" "${typed#*=}"
    done
}

test_the_demo_of_the_readme_runs() {
    has "$ROOT/README.md" "make setup demo"
    in_checkout demo
    has "$OUT" "6 cells painted"
    has "$OUT" "+ Level/BridgeSnail"
    has "$OUT" "+ Level/Acorns/Acorn6"
    has "$BUILD/demo/review.html" BridgeSnail
    is "$(git -C "$BUILD/demo/acorn" rev-list --merges --count HEAD)" 1
    expect 0 "$BUILD/scenetool" check --strict "$BUILD/demo/acorn"
    for file in acorn.png cove.png acorn.pck; do [ -s "$BUILD/demo/$file" ]; done
}

run_suite
