#!/bin/bash
# Moving assets, and Hazel's registry.
. tests/support/suite.sh
. tests/support/packs.sh

# ids: every asset's ID, sorted.
ids() {
    scenetool pack -q game --all --no-cache -o ids.pack
    scenetool ls ids.pack | cut -f1 | sort
}

test_a_move_after_which_the_engine_would_not_load_the_file_is_refused() {
    game godot4 && cd game
    echo '[gd_resource type="AudioBusLayout" format=3]' >default_bus_layout.tres
    expect 2 scenetool mv main.gd scripts
    has "$ERR" 'would lose its extension'
    expect 2 scenetool mv main.tscn main.tres
    has "$ERR" 'would not load the file with the extension .tres'
    expect 2 scenetool mv default_bus_layout.tres audio/
    has "$ERR" 'the engine looks for this file at this path'
    printf '\n[audio]\n\nbuses/default_bus_layout="res://default_bus_layout.tres"\n' >>project.godot
    expect 0 scenetool mv default_bus_layout.tres audio/
    has project.godot res://audio/default_bus_layout.tres
    mkdir data && echo 1 >data/a.txt && echo 'const TAIL = "data/a.txt"' >>main.gd
    expect 2 scenetool mv data/a.txt data/b.txt
    has "$ERR" 'or the end of another path'
    expect 0 scenetool mv main.gd main.txt --force
}

test_any_move_keeps_every_id_and_moving_back_restores_every_byte() {
    for case in "godot3 scripts" "godot3 data/prices.tres" "godot4 art" "godot4 main.gd" "unity Assets/Art" \
        "unity Assets/Hall.unity" "hazel Assets/Scenes" "hazel Assets/Textures/Door.png"; do
        read -r name path <<<"$case"
        rm -rf game && game "$name"
        before=$(ids)
        target="game/Assets/déjà vu/${path##*/}"
        expect 0 scenetool mv "game/$path" "game/Assets/déjà vu/"
        [ -e "$target" ]
        [ ! -e "game/$path" ]
        is "$(ids)" "$before"
        expect 0 scenetool check game
        expect 0 scenetool mv "$target" "game/$path"
        [ ! -e game/.scenetool-ids ] || is "$(cat game/.scenetool-ids)" "# scenetool ids 1"
        rm -rf game/.scenetool*
        find game -type d -empty -delete
        [ "$path" != Assets/Hall.unity ] || sed -i 's/"//g' game/ProjectSettings/*.asset
        same "$TESTDATA/pack/$name" game
    done
}

test_paths_keep_their_spelling_and_line_ends() {
    game hazel
    sed -i 's/$/\r/' game/Assets/Scenes/Hall.hazel
    sed 's|Textures\\Floor|Ground\\Floor|' game/Assets/Scenes/Hall.hazel >wanted
    expect 0 scenetool mv game/Assets/Textures/Floor.png game/Assets/Ground/
    cmp wanted game/Assets/Scenes/Hall.hazel
    has game/Assets/Scenes/Cave.hazel 'TexturePath: Ground\Floor.png'
    expect 0 scenetool mv game/Assets/Textures/Door.png "game/Assets/#1 door.png"
    has game/Assets/Scenes/Hall.hazel 'TexturePath: "#1 door.png"'
}

test_a_dry_run_changes_nothing() {
    game godot4
    expect 0 scenetool mv -n game/art/door.png game/door.png --format json
    is "$(json '[.steps[] | [.kind, .file]]')" '[["move","game/art/door.png"],["move","game/art/door.png.import"],["edit","game/door.png.import"],["edit","game/main.gd"],["edit","game/main.tscn"]]'
    same "$TESTDATA/pack/godot4" game
}

test_a_new_file_at_the_old_path_gets_another_id() {
    game hazel
    before=$(ids)
    expect 0 scenetool mv game/Assets/Textures/Spare.png game/Assets/Moved.png
    cmp game/.scenetool-ids "$TESTDATA/pack/version1.ids"
    echo new >game/Assets/Textures/Spare.png
    is "$(ids | uniq | wc -l)" $(($(wc -l <<<"$before") + 1))
    is "$(id_of Assets/Moved.png ids.pack)" "$(id_of Assets/Textures/Spare.png "$TESTDATA/pack/version1.pack")"
}

test_recorded_ids_of_two_branches_merge() {
    game hazel
    before=$(ids)
    cd game
    git init -q -b main && scenetool init -q && git add -A && git commit -qm base
    scenetool mv -q Assets/Textures/Door.png Assets/Door.png && git add -A && git commit -qm door
    git checkout -q -b other HEAD~
    scenetool mv -q Assets/Textures/Rock.png Assets/Rock.png && git add -A && git commit -qm rock
    git merge -q --no-edit main >/dev/null
    cd ..
    is "$(ids)" "$before"
    echo '<<<<<<< ours' >>game/.scenetool-ids
    expect 2 scenetool pack game -o game.pack
    has "$ERR" "game/.scenetool-ids:4:1: error: a merge conflict"
}

test_a_move_that_would_lose_something_is_refused() {
    game unity
    cd game
    touch Assets/Stray.png.meta
    cp -r . ../before
    for operands in "Assets/Art/Door.png Assets/Art/Spare.png" "Assets/Art/Door.png Assets/Stray.png" "Assets/Art Assets/Art/In" \
        "Assets/Art/Door.png ../Door.png" "Assets/Art/Door.png Door.png" "Assets/Art.meta Assets/B.meta" "Assets Other" \
        "Assets/Absent Assets/B" "Assets/Art Assets/Art/Door.png Assets/Resources" "Assets/Art Assets/Door.cs/Art" \
        "Assets/Art Assets/Old~/Art" "Assets/Art Assets/.hidden" "Assets/Art/Door.png Assets/Door.tmp" \
        "Assets/Art Assets/StreamingAssets/.git/Art"; do
        # shellcheck disable=SC2086
        expect 2 scenetool mv $operands
    done
    for locked in ProjectSettings/EditorBuildSettings.asset Assets/Hall.unity.meta; do
        chmod a-w $locked
        expect 2 scenetool mv Assets/Hall.unity Assets/Hall2.unity
        has "$ERR" "$locked: error: "
        has "$ERR" "is read-only"
        chmod u+w $locked
    done
    same ../before .
}

test_a_reference_that_cannot_be_updated_stops_the_move() {
    game godot3
    printf 'RSRC\0\0\0\0res://props/coin.tscn\0' >game/binary.res
    expect 2 scenetool mv game/props/coin.tscn game/coin.tscn
    has "$ERR" "binary.res: error: this file refers to res://props/coin.tscn, but is binary"
    rm game/binary.res
    lfs_pointer >game/level.tscn
    expect 2 scenetool mv game/props/coin.tscn game/coin.tscn
    rm game/level.tscn
    printf '<<<<<<< a\n=======\n>>>>>>> b\n' >>game/main.tscn
    expect 2 scenetool mv game/props/coin.tscn game/coin.tscn
    expect 0 scenetool mv game/default_env.tres game/env.tres
    expect 0 scenetool mv game/props/coin.tscn game/coin.tscn --force
}

test_a_script_that_loads_an_asset_by_name_stops_the_move() {
    game unity
    printf '%s\n' '// "Words"' 'var words = Resources.Load<TextAsset>("Words");' >game/Assets/Door.cs
    expect 2 scenetool mv game/Assets/Resources/Words.txt game/Assets/Resources/Lines.txt
    has "$ERR" 'Door.cs:2:1: error: this script loads "Words"'
    lacks "$ERR" Door.cs:1
    expect 0 scenetool mv game/Assets/Resources/Words.txt game/Assets/Art/Resources/
    expect 0 scenetool mv game/Assets/Art/Resources/Words.txt game/Assets/Art/ --force
    rm -r game && game hazel
    for path in Textures/Rock.png 'Assets\\Textures\\Rock.png'; do
        echo "Texture.Load(\"$path\");" >game/Assets/Cave.cs
        expect 2 scenetool mv game/Assets/Textures game/Assets/Art
        has "$ERR" "Cave.cs:1:1: error: this script loads"
    done
}

test_an_interrupted_move_is_finished_by_the_next_command() {
    game unity
    mkdir game/.scenetool && cp "$TESTDATA/pack/version2.pending" game/.scenetool/pending
    mv game/Assets/Art/Door.png game/Assets/Door.png
    expect 2 scenetool check game
    has "$ERR" "run the command again"
    cmp game/Assets/Door.png.meta "$TESTDATA/pack/unity/Assets/Art/Door.png.meta"
    expect 0 scenetool check game
}

test_register_keeps_every_id_and_then_ids_outlive_moves() {
    game hazel
    expect 0 scenetool fix game --register --dry-run
    same "$TESTDATA/pack/hazel" game
    expect 0 scenetool fix game --register
    door=$(id_of Assets/Textures/Door.png "$TESTDATA/pack/version1.pack")
    is "$(grep -A2 "$door" game/Assets/AssetRegistry.hzr)" "  - Handle: $door
    FilePath: Textures/Door.png
    Type: AssetType::Texture2D"
    expect 0 scenetool mv game/Assets/Textures/Door.png game/Assets/Door.png
    [ ! -e game/.scenetool-ids ]
    for name in a b c d e f; do cp game/Assets/Door.png game/Assets/$name.png; done
    expect 0 scenetool fix game --register
    has "$OUT" "6 IDs recorded"
    sed -n 's/.*Handle: //p' game/Assets/AssetRegistry.hzr | sort -cn
    expect 0 scenetool fix game --register
    has "$OUT" "0 IDs recorded"
    expect 0 scenetool check game
    ids >/dev/null
    is "$(id_of Assets/Door.png ids.pack)" "$door"
    expect 2 scenetool fix "$TESTDATA/pack/unity" --register
}

test_to_handles_is_refused_unless_the_engine_reads_them() {
    game hazel
    expect 2 scenetool fix game --register --to-handles
    has "$ERR" "would then lose all textures"
    same "$TESTDATA/pack/hazel" game
    printf '\n  AssetRegistryPath: Data.hzr' >>game/Game.hproj
    expect 0 scenetool fix game --to-handles
    door=$(id_of Assets/Textures/Door.png "$TESTDATA/pack/version1.pack")
    has game/Assets/Scenes/Hall.hazel "      TextureHandle: $door"
    lacks game/Assets/Scenes/Cave.hazel TexturePath
    is "$(grep -c Handle game/Assets/Data.hzr)" 3
    expect 0 scenetool pack game -o game.pack
    is "$(id_of Assets/Textures/Door.png game.pack)" "$door"
}

test_nothing_moves_if_a_changed_file_would_not_parse() {
    mkdir assets && echo art >assets/a.png
    printf 'Scene: S\nEntities:\n  - Entity: 1\n    SpriteRendererComponent:\n      TexturePath: &t assets/a.png\n' >assets/s.hazel
    printf '    TagComponent:\n      Tag: *t\n' >>assets/s.hazel
    cp -r . ../before
    expect 2 scenetool mv assets/a.png assets/b.png
    has "$ERR" "would not parse"
    same ../before .
}

test_a_new_name_must_be_utf8() {
    posix_only
    game godot4
    expect 2 scenetool mv game/art/door.png game/art/$'\xff'.png
    has "$ERR" "must be UTF-8"
    same "$TESTDATA/pack/godot4" game
}

test_a_changed_file_keeps_its_group_when_another_member_moves_an_asset() {
    posix_only
    setpriv --reuid 65534 test -x "$BUILD/scenetool" 2>/dev/null || skip # only root may
    cp -r "$TESTDATA/pack/godot4/." .
    chmod a+x .. && chown -R 1000:100 . && chmod -R g+rwX,o-rwx .
    expect 0 setpriv --reuid 65534 --regid 65534 --groups 100 scenetool mv art pictures
    is "$(stat -c '%u:%g %a' main.tscn)" "65534:100 660"
}

run_suite
