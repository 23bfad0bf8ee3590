#!/bin/bash
# The program of `make static`.
. tests/support/suite.sh
PATH=$BUILD/static:$PATH

test_it_loads_no_library() {
    expect 0 readelf --program-headers --dynamic "$BUILD/static/scenetool"
    has "$OUT" LOAD
    lacks "$OUT" INTERP
    lacks "$OUT" NEEDED
}

test_it_serves_as_hook_and_merge_driver() {
    cp -r "$TESTDATA/godot/acorn/." .
    git init -q -b main
    expect 0 scenetool init
    git add -A && git commit -qm Start
    git switch -qc side
    expect 0 scenetool set level.tscn --name Sun Node2D.position=1,2
    expect 0 scenetool set level.tscn --name Snail snail.reach=20
    git commit -qam Side
    git switch -q main
    expect 0 scenetool set level.tscn --name Sun Node2D.position=3,4
    cp acorn.tscn copy.tscn
    git add -A && expect 0 git commit -qm Main
    expect 1 git merge side

    expect 2 scenetool resolve --web
    has "$ERR" "the static build of scenetool has no web module"
    expect 0 scenetool resolve --take 1=theirs
    has level.tscn "Vector2(1, 2)"
    has level.tscn "reach = 20"
    expect 0 scenetool check --strict
}

test_it_packs_the_bytes_of_the_full_build() {
    for package in cove.pack cove.unitypackage; do
        expect 0 scenetool pack "$TESTDATA/unity/cove" --no-cache -o $package
        expect 0 "$BUILD/scenetool" pack "$TESTDATA/unity/cove" --no-cache -o full-$package
        same $package full-$package
    done
}

test_what_needs_a_module_says_so_even_with_the_module_beside_it() {
    cp "$BUILD"/static/scenetool "$BUILD"/scenetool-{draw,import}.so .
    local game=$TESTDATA/godot/acorn
    expect 2 ./scenetool render "$game/level.tscn" -o level.png
    has "$ERR" "the static build of scenetool has no draw module"
    expect 2 ./scenetool diff "$game/acorn.tscn" "$game/snail.tscn" --html review.html
    has "$ERR" "the static build of scenetool has no draw module"
    expect 1 ./scenetool pack "$game" --no-cache -o game.pck
    has "$ERR" "the static build of scenetool has no import module"
    is "$(find . -name level.png -o -name review.html -o -name game.pck)" ""
}

run_suite
