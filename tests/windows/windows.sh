#!/bin/bash
# What only Windows can get wrong, and that its files are those of Linux.
. tests/support/suite.sh
. tests/support/hazel.sh

PROGRAMS=$BUILD/windows/tests

windows_path() {
    echo "Z:${1//\//\\}"
}

# on_both ARGUMENT...: in copies of ./game, which must end with the same bytes, as must what was printed.
on_both() {
    [ -d linux ] || cp -r game linux
    local ours=0 theirs=0
    (cd game && scenetool "$@") >windows.out 2>windows.err || ours=$?
    (cd linux && "${LINUX:-$BUILD/scenetool}" "$@") >linux.out 2>linux.err || theirs=$?
    same linux.out windows.out
    same linux.err windows.err
    is "$ours" "$theirs"
    [ "$ours" -le 1 ] || fail "$(cat windows.err)"
    diff -r -x .scenetool linux game >&2
}

test_merges_and_edits_have_the_bytes_of_linux() {
    for sample in hazel/lantern/Assets/Scenes/Bay.hazel instances/unity/Assets/Level.unity instances/godot/level.tscn; do
        rm -rf game linux && mkdir game
        sed 's/$/\r/' "$TESTDATA/$sample" >game/base
        sed '0,/\b0\b/s//7/; 20,$s/\b1\b\([],})]\)/2.5\1/' game/base >game/ours
        sed 's/Fox\|Level/Tür/; 30,$s/\b0\b\([],})]\)/-3\1/' game/base >game/theirs
        on_both merge base ours theirs -o out
        on_both merge base ours theirs -o - --favor theirs --explain
        on_both diff base ours --format json
    done
    rm -rf game linux && cp -r "$TESTDATA/hazel/lantern" game
    on_both set Assets/Scenes/Bay.hazel --all 'Transform.Scale*=1.0000001e-5'
    on_both dup Assets/Scenes/Bay.hazel --name Fox --seed 1
}

test_changes_to_a_whole_project_have_the_bytes_of_linux() {
    cp -r "$TESTDATA/godot/acorn" game
    on_both rename-field snail.gd reach stride
    on_both replace art/oak.png art/cloud.png
    on_both mv snail.tscn enemies/snail.tscn
    has game/level.tscn "stride = 8.0"
    lacks game/level.tscn oak.png
    rm -rf game linux && cp -r "$TESTDATA/unity/cove" game
    on_both rename-field Pearl worth points
    on_both replace Assets/Art/Boat.png Assets/Art/Rock.png
    has game/Assets/Scenes/Cove.unity "propertyPath: points"
}

test_project_merges_say_that_git_is_missing() {
    cp -r "$TESTDATA/godot/acorn/." .
    command git init -q
    expect 2 scenetool resolve
    has "$ERR" "git is not installed"
    expect 2 scenetool merge-tree main side
    has "$ERR" "git is not installed"
}

# Compressed bytes depend on the release of zstd, so Linux is given the one that the zip has.
test_packs_have_the_bytes_of_linux() {
    cc "$BUILD"/obj/cmd/{,support/}*.o -L"$BUILD" -lscenetool -o shared
    local LINUX=$PWD/shared
    export LD_LIBRARY_PATH=$BUILD/windows/zstd-for-linux/lib:$BUILD
    for sample in hazel/lantern pack/unity pack/godot3 pack/godot4; do
        rm -rf game linux && cp -r "$TESTDATA/$sample" game
        for level in 0 9; do on_both pack --all --no-cache --level $level -o game.pack; done
        [[ $sample != *unity ]] || on_both pack -o game.unitypackage
        [[ $sample != *godot* ]] || on_both pack --exclude '*.png' -o game.pck
    done
}

test_long_and_unicode_paths_with_drives_and_back_slashes_work() {
    folder=$PWD/Spiel-für-日本語/$(printf 'a long name %.0s' {1..10})x/$(printf 'and another %.0s' {1..12})x
    mkdir -p "$folder"
    { scene && entity 0 Tür; } >"$folder/Ébauche.hazel"
    expect 1 scenetool check "$(windows_path "$folder/Ébauche.hazel")"
    has "$ERR" "Z:$folder/Ébauche.hazel:3:13: error: Tür"
    expect 0 scenetool fix '.\Spiel-für-日本語'
    expect 0 scenetool check "z:$PWD"
    expect 0 scenetool undo "$(windows_path "$folder")"
    expect 1 scenetool check "\\\\?\\$(windows_path "$folder")"
}

test_standard_streams_are_binary() {
    cp -r "$TESTDATA/pack/hazel" game
    scenetool pack game --all -o game.pack --no-cache -q
    scenetool cat game.pack Assets/Textures/Door.png | cmp - game/Assets/Textures/Door.png
}

test_a_console_gets_colour_and_its_letters() {
    { scene && entity 0 Tür; } >s.hazel
    expect 1 env -u NO_COLOR TERM=xterm script -qec 'scenetool check' /dev/null
    has "$OUT" '31m'
    has "$OUT" Tür
    expect 1 env NO_COLOR=1 TERM=xterm script -qec 'scenetool check' /dev/null
    lacks "$OUT" '31m'
}

test_a_file_that_an_editor_holds_stops_all_or_is_waited_for() {
    { scene && entity 0 A; } | tee a.hazel >b.hazel
    cp b.hazel ../before
    coproc holder { "$WINELOADER" "$PROGRAMS/holder.exe" b.hazel; }
    local input=${holder[1]}
    read -r _ <&"${holder[0]}"
    expect 2 scenetool fix
    has "$ERR" "b.hazel: error: cannot replace the file: another program has it open"
    cmp a.hazel ../before
    is "$(find . -type f | sort)" $'./a.hazel\n./b.hazel'
    exec {input}>&-
    expect 0 scenetool fix
    expect 0 scenetool check
}

test_a_program_is_started_with_its_arguments_whole_and_never_from_the_working_folder() {
    cp "$PROGRAMS/echo.exe" .
    expect 1 "$WINELOADER" ./echo.exe
    has "$ERR" "echo is not installed"
    WINEPATH=$(windows_path "$PROGRAMS") expect 0 "$WINELOADER" "$PROGRAMS/echo.exe"
}

test_drawing_says_what_it_lacks() {
    { scene && entity 1 A; } >s.hazel
    expect 2 "$WINELOADER" "$WINDOWS_FOLDER/scenetool.exe" render s.hazel -o s.png
    has "$ERR" "an osmesa.dll beside scenetool.exe"
}

test_a_program_builds_against_the_zip() {
    x86_64-w64-mingw32-gcc -I"$WINDOWS_FOLDER/include" "$ROOT/tests/install/draw.c" "$WINDOWS_FOLDER/lib/scenetool.lib" -o draw.exe
    WINEPATH=$(windows_path "$WINDOWS_FOLDER") expect 1 "$WINELOADER" ./draw.exe s.hazel s.png
    has "$OUT" "$("$BUILD/scenetool" --version)"
    has "$ERR" osmesa.dll
}

run_suite
