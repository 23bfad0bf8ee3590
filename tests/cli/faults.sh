#!/bin/bash
# Each step of a command is spoilt in turn: tests/faults/faulty.c says how, and what must hold afterwards.
. tests/support/suite.sh
. tests/support/projects.sh
. tests/support/assets.sh

PATH=$BUILD/tests/faults:$PATH
DISK=kill,full,io

copied_prefabs() {
    project unity
    copy_asset Assets/Coin.prefab Assets/Gem.prefab
    copy_asset Assets/Chest.prefab Assets/Trunk.prefab
}

three_versions() {
    cp "$TESTDATA/hazel/lantern/Assets/Scenes/Bay.hazel" base
    sed 's/Tag: Fox/Tag: Wolf/' base >ours
    sed 's/Tag: Moon/Tag: Sun/' base >theirs
}

test_a_fix_of_several_files_is_whole_or_absent() {
    copied_prefabs
    faulty $DISK,shrink fix --seed 1
    faulty memory --most 100 fix --seed 1
}

# With this many, they are flushed together.
test_a_move_that_changes_many_files_is_whole_or_absent() {
    project godot
    for i in $(seq 16); do sed '1s/ uid="[^"]*"//' coin.tscn >"coin$i.tscn"; done
    faulty $DISK --most 25 mv coin.gd money.gd
}

# With this many, several threads write them.
test_a_move_that_changes_hundreds_of_files_is_whole_or_absent() {
    godot_assets 600
    faulty $DISK --most 4 mv art pictures
}

test_a_new_id_reaches_every_file_or_none_if_one_cannot_be_read() {
    project unity
    add_large_meshes
    for ((step = 0; step < 60; step += ${FAULT_STEPS:-0} ? 7 : 1)); do
        faulty unreadable --once $step fix --seed $step --renew Assets/Coin.prefab >/dev/null 2>&1 || true
        has Assets/Chest.prefab "$(guid Assets/Coin.prefab)"
    done
}

test_a_move_is_whole_or_absent() {
    cp -r "$TESTDATA/pack/godot4/." .
    file=$(find . -name '*.png' | sort | head -n 1)
    faulty $DISK,shrink mv "$file" new/place/moved.png
    faulty memory --most 100 mv "$file" new/place/moved.png
}

test_edits_and_their_undoing_are_whole_or_absent() {
    project unity
    faulty $DISK,shrink,memory --most 60 dup Assets/Chest.prefab --name Prize --seed 1
    rm Assets/Coin.cs.meta
    scenetool fix -q || true
    faulty $DISK,shrink,memory --most 60 undo
    scenetool undo -q
    faulty $DISK redo
}

test_a_merge_never_takes_part_of_a_file_for_the_whole() {
    three_versions
    faulty $DISK,shrink,memory --loose --most 100 merge base ours theirs
}

test_packs_and_what_is_unpacked_are_whole() {
    cp -r "$TESTDATA/pack/hazel" game
    faulty $DISK,shrink,memory --loose --most 40 pack game -o out/game.pack --no-cache --split
    scenetool pack game -o game.pack --no-cache -q
    faulty $DISK,shrink,memory --loose --most 40 unpack game.pack -o unpacked
}

test_a_save_is_whole() {
    cp -r "$TESTDATA/hazel/lantern/." .
    faulty $DISK,shrink,memory --loose --most 60 state gone save Assets/Scenes/Bay.hazel --name Fox
}

test_commands_that_only_read_say_why_they_stop() {
    project godot
    for words in check ids 'refs --unused' 'query level.tscn --expand' 'diff coin.tscn gold.tscn'; do
        read -ra words <<<"$words"
        faulty memory,shrink --most 40 "${words[@]}"
    done
}

test_two_commands_at_once_are_as_one_after_the_other() {
    cp -r "$TESTDATA/hazel/lantern/." .
    bay=Assets/Scenes/Bay.hazel
    faulty race set $bay --name Fox Transform.Scale.x=2 --against set $bay --name Moon Transform.Scale.x=3
    faulty race set $bay --name Fox Transform.Scale.x=2 --against set Assets/Scenes/Title.hazel --all Transform.Scale.x=3
    faulty race mv Assets/Textures/Fox.png Assets/Fox.png --against set $bay --name Moon Transform.Scale.x=3
}

test_a_read_only_file_stops_all_of_a_change() {
    copied_prefabs
    chmod a-w Assets/Trunk.prefab.meta
    cp -a . ../before
    expect 2 scenetool fix
    has "$ERR" "Assets/Trunk.prefab.meta: error: the file is read-only"
    same ../before .
}

test_modes_and_links_survive_a_rewrite() {
    copied_prefabs
    mv Assets/Gem.prefab.meta Gem.meta
    ln -s ../Gem.meta Assets/Gem.prefab.meta
    chmod 750 Gem.meta
    chmod 604 Assets/Trunk.prefab.meta
    for command in fix undo; do
        old=$(cat Gem.meta Assets/Trunk.prefab.meta)
        scenetool $command -q
        [ "$(cat Gem.meta Assets/Trunk.prefab.meta)" != "$old" ]
        is "$(readlink Assets/Gem.prefab.meta) $(stat -c %a Gem.meta Assets/Trunk.prefab.meta)" $'../Gem.meta 750\n604'
    done
}

test_a_loop_of_links_is_harmless() {
    cp -r "$TESTDATA/hazel/lantern/." .
    scenetool pack --all -o ../plain.pack --no-cache -q
    ln -s .. Assets/Textures/Up
    ln -s Two.hazel Assets/Scenes/One.hazel
    ln -s One.hazel Assets/Scenes/Two.hazel
    expect 0 timeout 20 scenetool check
    expect 0 timeout 20 scenetool pack --all -o ../looped.pack --no-cache
    cmp ../plain.pack ../looped.pack
    expect 2 scenetool merge Assets/Scenes/{Bay,Bay,Title}.hazel -o Assets/Scenes/One.hazel
    has "$ERR" "symbolic links"
}

test_a_closed_pipe_leaves_a_change_whole() {
    copied_prefabs
    cp -r . ../wanted
    (cd ../wanted && scenetool fix --seed 1 -q)
    exec 3> >(true)
    wait $!
    scenetool fix --seed 1 -v >&3 2>&3 || true
    same Assets ../wanted/Assets
    scenetool ids >/dev/full 2>"$ERR" && fail "a lost result went unsaid"
    has "$ERR" "cannot write to standard output"
}

run_suite
