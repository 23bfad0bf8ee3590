# shellcheck shell=bash
# What an installed copy must do. Source it after suite.sh.

PATH=${PATH#"$BUILD:"}
unset MAKEFLAGS MFLAGS MAKELEVEL LD_LIBRARY_PATH

# in_checkout GOAL...
in_checkout() {
    make -s -C "$ROOT" BUILD="${BUILD#"$ROOT/"}" "$@" >"$OUT"
}

# does_the_five_jobs PREFIX: on the sample that it installed.
does_the_five_jobs() (
    PATH=$1/bin:$PATH
    cp -r "$1/share/scenetool/testdata/hazel/lantern" "$HOME/game"
    cd "$HOME/game" || return
    local bay=Assets/Scenes/Bay.hazel
    printf '\n%s\n    TagComponent:\n      Tag: Pasted' "$(grep -m1 '^  - Entity' $bay)" >>$bay
    expect 1 scenetool check
    expect 0 scenetool fix
    expect 0 scenetool check
    sed 's/Tag: Fox/Tag: Wolf/' $bay >../ours
    sed 's/Tag: Moon/Tag: Sun/' $bay >../theirs
    expect 0 scenetool merge $bay ../ours ../theirs -o $bay
    expect 0 scenetool pack -o ../game.pack --no-cache
    expect 0 scenetool verify ../game.pack
    expect 0 scenetool render $bay -o ../bay.png
    expect 0 scenetool pick $bay --rect 0,0,1280,720
    has "$OUT" Wolf
    has "$OUT" Sun
    rm -r "$HOME/game"
)

# draws PROGRAM PREFIX: a build of tests/install/draw.c finds the renderer.
draws() {
    rm -f drawn.png
    is "$("$1" "$2/share/scenetool/testdata/hazel/lantern/Assets/Scenes/Title.hazel" drawn.png)" \
        "$("$2/bin/scenetool" --version)"
    [ -s drawn.png ]
}

# links_with_pkg_config PREFIX
links_with_pkg_config() {
    local flags
    export PKG_CONFIG_PATH
    PKG_CONFIG_PATH=$(dirname "$(find "$1" -name scenetool.pc)")
    flags=$(pkg-config --define-variable=prefix="${1// /\\ }" --cflags --libs scenetool)
    eval "cc -std=c11 -Wall -Werror \"\$ROOT/tests/install/draw.c\" $flags -o with-pkg-config"
    draws ./with-pkg-config "$1"
}

# links_with_cmake PREFIX
links_with_cmake() {
    cmake -S "$ROOT/tests/install" -B with-cmake -DCMAKE_PREFIX_PATH="$1" >"$OUT"
    cmake --build with-cmake >"$OUT"
    draws with-cmake/draw "$1"
}
