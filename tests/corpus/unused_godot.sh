#!/bin/bash
# A game from which all that refs --unused lists has been deleted runs in the real Godot 4 as it did before.
. tests/support/suite.sh
. tests/support/packs.sh
. tests/support/references.sh

test_a_game_runs_without_what_is_listed_as_unused() {
    game garden && cd game
    for name in named/by_number_1 named/by_stem preloaded spare old/quest; do resource $name.tres; done
    write shears.gd 'class_name Shears' 'const BLADES = preload("preloaded.tres")' && write old/rake.gd 'class_name Rake'
    write main.gd "$(cat main.gd)" 'func _enter_tree():' '	var stem = "by_stem"' \
        '	print("loaded ", [Shears.BLADES, load("res://named/by_number_%d.tres" % 1), load("res://named/%s.tres" % stem)].all(is_instance_valid))'
    expect 0 scenetool refs --unused
    mapfile -t listed <"$OUT"
    for file in spare.tres old/quest.tres old/rake.gd; do has "$OUT" $file; done
    for file in "${listed[@]}"; do rm -f "$file"{,.import,.uid}; done

    # A package of all that is left spares starting the editor to import it.
    expect 0 scenetool pack --all -o ../game.pck
    expect 0 env -C .. timeout 60 "$GODOT4" --headless --main-pack game.pck --quit-after 2
    is "$(cat "$ERR")" ""
    has "$OUT" "loaded true"
    has "$OUT" "Bienvenue: rose (21.0, 14.0), wind 0.38 s, rewards 15"
    expect 0 scenetool check
}

run_suite
