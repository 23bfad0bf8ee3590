#!/bin/bash
# What goes into a .pck, and the tools that read one. tests/corpus/pack_godot4.sh asks the real engine.
. tests/support/suite.sh
. tests/support/packs.sh

md5() {
    cat "$@" | md5sum | cut -c 1-32
}

# imported SOURCE IMPORTER [FEATURE...]: leaves in ./game what the editor would have. Each file holds its feature.
imported() {
    local stem files=() feature list
    stem=${IMPORTED:-.godot/imported}/${1##*/}-$(printf res://%s "$1" | md5)
    mkdir -p "game/${stem%/*}"
    (($# > 2)) || set -- "$@" ""
    printf '[remap]\n\nimporter="%s"\ntype="Resource"\n' "$2" >"game/$1.import"
    for feature in "${@:3}"; do
        files+=("game/$stem.$feature.res") list+="\"res://$stem.$feature.res\", "
        printf %b "${CONTENT:-from the editor $feature}" >"${files[-1]}"
        echo "path${feature:+.}$feature=\"res://$stem.$feature.res\"" >>"game/$1.import"
    done
    printf '\n[deps]\n\nsource_file="res://%s"\ndest_files=[%s]\n\n[params]\n\n' "$1" "${list%, }" >>"game/$1.import"
    printf 'source_md5="%s"\ndest_md5="%s"\n' "$(md5 "game/$1")" "$(md5 "${files[@]}")" >"game/$stem.md5"
}

# noted SOURCE: the editor's list of files has the sum of this file's settings.
noted() {
    mkdir -p game/.godot/editor
    printf '::res://%s/::1\n%s::Resource::-1::1::1::1::::<><><>0<>0<>%s<>::\n' "${1%/*}" "${1##*/}" \
        "$(md5 "game/$1.import")" >game/.godot/editor/filesystem_cache10
}

# needs PATH: the main script preloads it.
needs() {
    printf '\nconst NEED%s = preload("%s")\n' "$RANDOM" "$1" >>game/main.gd
}

test_a_fresh_clone_has_imports_in_place_of_sources_and_the_same_bytes_anywhere() {
    posix_only
    game garden
    expect 0 scenetool pack game -o game.pck --format json
    lacks "$ERR" missing
    is "$(json '[.imports, .cached_imports, .editor_imports]')" "[8,0,0]"
    paths game.pck | tr ' ' '\n' >list
    is "$(grep -c '^.godot/imported/' list)" 7
    is "$(grep -E '\.(png|jpg|webp|svg|wav|ogg|mp3|csv|cfg|tres|translation)$' list | xargs)" \
        ".godot/global_script_class_cache.cfg quests/water.tres quests/weed.tres text/words.en.translation text/words.fr.translation"
    mkdir elsewhere && mv game elsewhere/copy
    TZ=Asia/Tokyo expect 0 scenetool pack elsewhere/copy -o cold.pck --no-cache -j 1
    expect 0 scenetool pack elsewhere/copy -o warm.pck -j 5 --format json
    is "$(json .cached_imports)" 8
    cmp game.pck cold.pck
    cmp game.pck warm.pck
}

test_a_changed_source_or_setting_is_imported_again() {
    posix_only
    game garden
    expect 0 scenetool pack game -o game.pck
    sed -i s/963/369/ game/art/gate.svg
    sed -i 's|compress/mode=0|compress/mode=2|; s|mipmaps/generate=false|mipmaps/generate=true|' game/art/rose.png.import
    expect 0 scenetool pack game -o new.pck
    has "$OUT" "imported 8 assets, 6 from the cache"
    has "$OUT" "stored without loss: 1 texture"
    expect 1 scenetool diff game.pck new.pck --format json
    is "$(json '.assets[].path' | sed 's/-.*//' | xargs)" ".godot/imported/gate.svg .godot/imported/rose.png"
}

test_an_asset_without_an_import_file_follows_the_projects_defaults() {
    posix_only
    game garden
    sed -i 's|size_limit=0|size_limit=5|' game/art/*.import
    expect 0 scenetool pack game -o files.pck
    find game -name '*.import' -delete
    printf '[importer_defaults]\n\ntexture={"process/size_limit": 5}\n' >>game/project.godot
    expect 0 scenetool pack game -o defaults.pck
    has "$OUT" "imported 8 assets"
    expect 1 scenetool diff files.pck defaults.pck
    lacks "$OUT" .ctex
}

test_old_lists_and_translations_are_never_packed() {
    posix_only
    game garden
    expect 0 scenetool pack game -o fresh.pck
    mkdir game/.godot
    echo old | tee game/.godot/{uid_cache.bin,extension_list.cfg,global_script_class_cache.cfg} game/text/words.fr.translation >/dev/null
    expect 0 scenetool pack game -o game.pck
    cmp fresh.pck game.pck
}

test_the_translation_of_a_column_that_is_gone_is_missing() {
    posix_only
    game garden
    git init -q game
    printf 'keys,en\nHELLO,Welcome\n' >game/text/words.csv
    expect 0 scenetool pack game -o fresh.pck
    has "$ERR" "res://text/words.fr.translation, which is missing"
    echo old >game/text/words.fr.translation
    expect 0 scenetool pack game -o game.pck
    has "$ERR" "res://text/words.fr.translation, which is missing"
    cmp fresh.pck game.pck
    git -C game add -f text/words.fr.translation
    expect 0 scenetool pack game -o game.pck
    is "$(scenetool cat game.pck text/words.fr.translation)" old
    git -C game rm -qf text/words.fr.translation
    needs res://text/words.fr.translation
    expect 1 scenetool pack game -o game.pck
}

test_a_damaged_source_is_named_and_nothing_is_written() {
    posix_only
    game garden
    head -c 9000 /usr/share/fonts/truetype/open-sans/OpenSans-Regular.ttf >game/sans.ttf
    needs sans.ttf
    damaged=(art/{rose.png,sky.jpg,leaf.webp,gate.svg} sounds/{step.wav,wind.ogg,bell.mp3})
    for file in "${damaged[@]}"; do truncate -s $(($(wc -c <"game/$file") * 2 / 3)) "game/$file"; done
    expect 1 scenetool pack game -o game.pck
    for file in "${damaged[@]}" sans.ttf; do has "$ERR" "game/$file: error: cannot import it: "; done
    echo '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>' >game/art/gate.svg
    printf '\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\1\0\0\0\1\0\0\x08\x06\0\0\0\x6c\x84\x30\xe3\0\0\0\0IDAT' >game/art/rose.png
    expect 1 scenetool pack game -o game.pck
    has "$ERR" "the image is 65536 by 65536"
    lacks "$ERR" "gate.svg: error"
    [ ! -e game.pck ]
}

test_an_mp3_whose_line_ends_were_converted_is_damaged() {
    posix_only
    game garden
    for _ in 1 2 3 4 5 6; do head -c 864 "$TESTDATA/pack/garden/sounds/bell.mp3"; done >long.mp3
    cp long.mp3 game/sounds/bell.mp3
    expect 0 scenetool pack game -o whole.pck
    LC_ALL=C sed 's/$/\r/' long.mp3 >game/sounds/bell.mp3
    expect 1 scenetool pack game -o game.pck
    has "$ERR" "bell.mp3: error: cannot import it: the MP3 file has other bytes between its frames"
}

test_a_scene_or_script_that_the_engine_cannot_load_stops_the_build() {
    posix_only
    refused() {
        rm -rf game && game garden && eval "$1"
        expect 1 scenetool pack game -o game.pck
        has "$ERR" "$2"
        [ ! -e game.pck ]
    }
    refused "echo 'material = SubResource(\"gone\")' >>game/main.tscn" 'material refers to gone'
    refused "sed -i '1s/^/\\xef\\xbb\\xbf/' game/main.tscn" 'starts with a byte-order mark'
    refused "printf '%s\\n' '>>>>>>> b' >>game/main.gd" 'unresolved merge conflict'
    expect 1 scenetool check game
    has "$ERR" '[conflict-markers]'
    rm -rf game && game garden
    printf '%s\n' 'const HELP = """' '<<<<<<< a' ======= '>>>>>>> b' '"""' >>game/main.gd
    expect 0 scenetool pack game -o game.pck
}

test_what_a_string_names_by_a_path_with_no_scheme_is_packed() {
    posix_only
    game garden
    mkdir game/data game/notes && echo 1 | tee game/data/{a,b,c,d,e,f,g}.json game/notes/d.txt >/dev/null
    printf '%s\n' 'const B = "data/b.json"' 'func read(name):' '	FileAccess.get_file_as_string("./data/a.json")' \
        '	DirAccess.get_files_at("notes")' '	play("data/c.json, data/d.json")' \
        '	FileAccess.open("res://" + name, FileAccess.READ)' >>game/main.gd
    printf '%s\n' 'editor_description = "data/e.json"' 'metadata/source = "data/f.json"' >>game/main.tscn
    expect 0 scenetool pack game -o game.pck
    has "$ERR" 'open is given a computed path'
    is "$(paths game.pck | tr ' ' '\n' | grep '^data/\|^notes/' | xargs)" 'data/a.json data/b.json data/c.json data/d.json data/e.json notes/d.txt'
}

test_a_new_table_in_a_folder_that_the_game_lists_gets_its_translations() {
    posix_only
    game garden
    printf 'keys,en\nHI,hello\n' >game/quests/more.csv && : >game/quests/empty.csv
    expect 0 scenetool pack game -o game.pck
    for file in more.csv more.en.translation empty.csv; do has <(paths game.pck) quests/$file; done
}

test_a_patch_warns_of_what_the_engine_loads_before_it() {
    posix_only
    game garden
    expect 0 scenetool pack game -o base.pck
    echo '# new' >>game/main.gd && echo '; new' >>game/main.tscn
    expect 0 scenetool pack game -o patch.pck --against base.pck
    lacks "$ERR" 'whole package'
    sed -i s/Bienvenue/Salut/ game/text/words.csv && echo '; new' >>game/project.godot
    expect 0 scenetool pack game -o patch.pck --against base.pck
    has "$ERR" 'words.csv: warning: project.godot names this file'
    has "$ERR" 'project.godot: warning: the engine reads this file before a script can load the patch'
}

test_the_editors_import_is_used_only_while_it_is_up_to_date() {
    game godot4
    rm game/art/door.png.import && echo model >game/art/ship.glb
    imported art/door.png texture_atlas
    needs art/ship.glb
    expect 1 scenetool pack game -o game.pck
    has "$ERR" "game/art/ship.glb: error: this asset has no up-to-date import"
    [ ! -e game.pck ]
    expect 0 scenetool pack game -o game.pck --allow-missing
    has "$ERR" "game/art/ship.glb: warning"

    imported art/ship.glb scene && noted art/ship.glb
    expect 0 scenetool pack game -o game.pck --depfile game.d
    has "$OUT" "took the editor's import of 2 assets"
    has game.d .godot/imported/ship.glb-
    is "$(paths game.pck | grep -o 'art/ship[a-z.]*')" art/ship.glb.import
    expect 1 scenetool pack game -o game.pck --reimport
    mv game good
    for file in art/ship.glb art/ship.glb.import "$(cd good && echo .godot/imported/ship*.res)"; do
        rm -rf game && cp -r good game && echo >>"game/$file"
        expect 1 scenetool pack game -o game.pck
        has "$ERR" "game/art/ship.glb: error"
    done
}

test_a_model_with_other_sources_is_not_taken_from_an_older_cache() {
    posix_only
    game godot4
    echo '{"asset": {"version": "2.0"}, "buffers": [{"uri": "ship.bin"}]}' >game/art/ship.gltf
    echo 'mtllib raft.mtl' >game/art/raft.obj
    echo model | tee game/art/{ship.bin,raft.mtl,boat.glb,sail.glb} >/dev/null
    for model in ship.gltf raft.obj boat.glb sail.glb; do imported art/$model scene && needs art/$model; done
    echo 'import_script/path="res://main.gd"' >>game/art/sail.glb.import
    expect 0 scenetool pack game -o game.pck
    touch -d '+1 hour' game/art/{ship.bin,raft.mtl} game/main.gd
    expect 1 scenetool pack game -o game.pck
    for model in ship.gltf raft.obj sail.glb; do has "$ERR" "$model: error: this asset has no up-to-date import"; done
    lacks "$ERR" boat.glb
    touch -d '-1 hour' game/art/{ship.bin,raft.mtl} game/main.gd
    expect 1 scenetool pack game -o game.pck --godot false
    for model in ship.gltf raft.obj sail.glb; do has "$ERR" "$model: error: the editor did not import this asset"; done
    lacks "$ERR" boat.glb
}

test_our_importer_takes_over_unless_the_editors_import_is_known_to_be_right() {
    posix_only
    game godot4
    imported art/door.png texture
    expect 0 scenetool pack game -o game.pck
    lacks game.pck "from the editor"
    noted art/door.png
    expect 0 scenetool pack game -o game.pck
    has game.pck "from the editor"
    expect 0 scenetool pack game -o game.pck --reimport
    lacks game.pck "from the editor"
    cp "$TESTDATA/pack/garden/art/rose.png" game/art/door.png
    expect 0 scenetool pack game -o game.pck
    lacks game.pck "from the editor"
}

test_what_an_imported_file_needs_is_packed_or_stops_the_build() {
    game godot3
    echo model >game/cart.dae
    echo 'const CART = preload("res://cart.dae")' >>game/scripts/main.gd
    IMPORTED=.import CONTENT=$(binary_resource -1 res://paint.tres) imported cart.dae scene
    expect 1 scenetool pack game -o game.pck
    has "$ERR" "the imported file refers to res://paint.tres, which is missing"
    printf '[gd_resource type="SpatialMaterial" format=2]\n\n[resource]\n' >game/paint.tres
    expect 0 scenetool pack game -o game.pck
    has <(paths game.pck) paint.tres
}

test_an_import_file_cannot_bring_in_a_secret() {
    game godot4
    echo "top secret" >game/upload.keystore
    imported art/door.png other
    sed -i 's|res://.godot/imported/[^"]*|res://.godot/imported/../../upload.keystore|' game/art/door.png.import
    sed -i "s/dest_md5=.*/dest_md5=\"$(md5 game/upload.keystore)\"/" game/.godot/imported/*.md5
    expect 1 scenetool pack game -o game.pck
}

test_kept_files_and_tables_that_scripts_read_stay_as_they_are() {
    posix_only
    game garden
    printf '[remap]\n\nimporter="%s"\n' keep >game/art/sky.jpg.import
    printf '[remap]\n\nimporter="%s"\n' skip >game/art/leaf.webp.import
    sed -i -E '/"[34]"/d' game/main.tscn
    printf '\nconst FILES = ["res://text/words.csv", "res://art/sky.jpg", "res://art/leaf.webp"]\n' >>game/main.gd
    sed -i '/^config\/name/a config/icon="res://art/gate.svg"' game/project.godot
    echo layers >game/art/rose.ase && printf '[remap]\n\nimporter="an.add-on"\n' >game/art/rose.ase.import
    echo 'metadata/_drawn_from = "res://art/rose.ase"' >>game/main.tscn
    expect 0 scenetool pack game -o game.pck
    is "$(paths game.pck | grep -oE '(art|text)/[a-z.]*' | xargs)" \
        "art/gate.svg art/gate.svg.import art/rose.png.import art/sky.jpg text/words.csv text/words.en.translation text/words.fr.translation"
}

test_a_scene_cannot_load_an_asset_that_is_never_imported() {
    game godot4
    for importer in keep skip; do
        printf '[remap]\n\nimporter="%s"\n' $importer >game/art/door.png.import
        expect 1 scenetool pack game -o game.pck
        has "$ERR" "loads this asset, which is never imported: its importer is $importer"
    done
    imported art/door.png other && touch game/art/.gdignore
    expect 1 scenetool pack game -o game.pck
    has "$ERR" "game/art/door.png: error"
    has "$ERR" "the editor ignores its folder"
    [ ! -e game.pck ]
    expect 0 scenetool pack game -o game.pck --allow-missing
}

test_an_editor_that_does_not_import_stops_the_build() {
    posix_only
    game godot4
    expect 0 scenetool pack game -o game.pck --godot ./absent
    echo model >game/ship.glb && needs ship.glb && rm game.pck && mkdir temporary
    expect 2 scenetool pack game -o game.pck --godot ./absent
    has "$ERR" "./absent is not installed"
    TMPDIR=$PWD/temporary expect 1 scenetool pack game -o game.pck --godot false
    has "$ERR" "game/ship.glb: error: the editor did not import this asset"
    is "$(ls -A temporary)" ""
    [ ! -e game.pck ]
    expect 2 scenetool pack game -o game.pack --godot false
}

test_the_lists_know_binary_resources_and_a_visible_data_folder() {
    game godot4
    sed -i '/^config\/features/a config/use_hidden_project_data_directory=false' game/project.godot
    IMPORTED=godot/imported imported art/door.png other
    printf %b "$(binary_resource 35)" >game/level.scn
    needs uid://bb
    printf '[GlobalClass]\npublic partial class Hero : Godot.Node2D {}\n' >game/Hero.cs
    expect 0 scenetool pack game -o game.pck
    lacks <(paths game.pck) .godot/
    has <(scenetool cat game.pck godot/uid_cache.bin) res://level.scn
    is "$(scenetool cat game.pck godot/global_script_class_cache.cfg | grep '&' | xargs)" "base: &Node2D, class: &Hero, language: &C#,"
}

extension() {
    mkdir -p game/flow/{debug,release,flow.framework/Resources}
    for file in {debug,release}/libflow.so flow.dll help.dll flow.framework/{flow,Resources/Info.plist}; do
        echo "$file" >"game/flow/$file"
    done
    cat >game/flow/flow.gdextension <<'CFG'
[libraries]
linux.debug.x86_64 = "debug/libflow.so"
linux.release.x86_64 = "release/libflow.so"
windows.x86_64 = "res://flow/flow.dll"
macos = "flow.framework"
android.arm64 = "absent.so"
[dependencies]
windows = { "help.dll": "" }
CFG
}

# preset PLATFORM SETTING...
preset() {
    printf '%s\n' '[preset.0]' 'name="Ship"' "platform=\"$1\"" "${@:2}" >game/export_presets.cfg
}

test_native_libraries_go_beside_the_package() {
    game godot4
    imported art/door.png other
    extension
    expect 0 scenetool pack game -o all/game.pck
    is "$(cd all && find . -type f | sort | xargs)" \
        "./flow.dll ./flow.framework/Resources/Info.plist ./flow.framework/flow ./game.pck ./help.dll ./libflow.so"
    has all/libflow.so release
    is "$(scenetool cat all/game.pck .godot/extension_list.cfg)" res://flow/flow.gdextension
    is "$(paths all/game.pck | grep -o 'flow/[a-z.]*')" flow/flow.gdextension
    echo new >game/flow/flow.dll
    preset "Windows Desktop"
    for folder in all windows; do expect 0 scenetool pack game --preset Ship -o $folder/game.pck; done
    is "$(cat all/flow.dll) $(cd windows && echo *)" "new flow.dll game.pck help.dll"
    preset Linux
    expect 2 scenetool pack game --preset Ship -o game/flow/debug/game.pck
    has game/flow/debug/libflow.so debug
    preset Android
    expect 1 scenetool pack game --preset Ship -o android/game.pck
    has "$ERR" "the library absent.so is missing"
}

test_a_preset_chooses_files_and_formats() {
    game godot4
    imported art/door.png other s3tc etc2
    mkdir game/data && echo {} | tee game/data/{a.json,b.json,notes.txt} >/dev/null
    data() { expect 0 scenetool pack game --preset Ship -o game.pck && is "$(paths game.pck | grep -o 'data/[a-z.]*' | xargs)" "$1"; }
    preset Linux 'export_filter="all_resources"' && data "data/a.json data/b.json"
    has game.pck "editor s3tc" && lacks game.pck etc2
    preset Android 'include_filter="*.TXT"' 'exclude_filter="x, res://data/a*"' && data "data/b.json data/notes.txt"
    has game.pck "editor etc2" && lacks game.pck s3tc
    preset Web 'export_filter="resources"' 'export_files=PackedStringArray("res://data/b.json")' && data data/b.json
    preset Web 'export_filter="exclude"' 'export_files=PackedStringArray("res://data/b.json")' && data data/a.json
    preset Web 'export_filter="customized"' 'customized_files={"res://data/": "remove", "res://data/a.json": "keep"}'
    data data/a.json

    imported art/door.png other s3tc && preset iOS
    expect 1 scenetool pack game --preset Ship -o game.pck
    expect 2 scenetool pack game --preset Other -o game.pck
    has "$ERR" 'no preset is named "Other"; the file has "Ship"'
    preset Linux encrypt_pck=true
    expect 2 scenetool pack game --preset Ship -o game.pck
    has "$ERR" encryption
}

test_a_file_that_the_game_needs_cannot_be_excluded() {
    game godot4
    imported art/door.png other
    echo 'class_name Cheats' >game/cheats.gd && echo {} >game/extra.json
    printf 'var cheats: Cheats\nvar extra = load("res://extra.json")\n' >>game/main.gd
    for file in art/door.png main.tscn cheats.gd; do
        preset Linux "exclude_filter=\"$file\""
        for option in --preset=Ship --exclude=$file; do
            expect 1 scenetool pack game "$option" -o game.pck
            has "$ERR" "which is excluded"
            [ ! -e game.pck ]
            expect 0 scenetool pack game "$option" -o part.pck --allow-missing
        done
    done
    expect 0 scenetool pack game --exclude main.gd -o game.pack
    printf 'const EXTRA = preload("res://extra.json")\n' >game/tool.gd
    preset Linux 'exclude_filter="extra.json"'
    expect 0 scenetool pack game --preset Ship -o game.pck
    has "$ERR" "game/tool.gd:1:24: warning: preload refers to res://extra.json, which is excluded"
}

test_a_preset_may_exclude_what_only_an_import_reads() {
    posix_only
    game garden
    echo '{"asset": {"version": "2.0"}, "buffers": [{"uri": "ship.bin"}]}' >game/art/ship.gltf
    echo model >game/art/ship.bin && imported art/ship.gltf scene && needs art/ship.gltf
    echo 'const TABLE = "res://text/words.csv"' >>game/main.gd
    preset Linux 'exclude_filter="*.csv, *.bin"'
    expect 0 scenetool pack game --preset Ship -o game.pck
    is "$(paths game.pck | grep -oE '(art/ship|text/)[a-z.]*' | xargs)" \
        "art/ship.gltf.import text/words.en.translation text/words.fr.translation"
    preset Linux 'exclude_filter="text/*"'
    expect 0 scenetool pack game --preset Ship -o game.pck
    lacks <(paths game.pck) text/
}

test_a_fault_in_a_resource_that_the_game_does_not_reach_is_a_warning() {
    game godot4
    imported art/door.png other
    mkdir game/old && preset Linux 'export_filter="all_resources"'
    for name in a b; do
        printf '%s\n' '[gd_scene format=3 uid="uid://btwin"]' '[node name="Twin" type="Node"]' >game/old/$name.tscn
    done
    echo 'extends "res://gone.gd"' >game/old/lost.gd
    echo '[gd_scene format=3' >game/old/cut.tscn
    expect 0 scenetool pack game --preset Ship -o game.pck
    for file in a.tscn b.tscn lost.gd:1:10 cut.tscn:1:1; do has "$ERR" "game/old/$file: warning"; done
    is "$(paths game.pck | grep -o 'old/[a-z.]*' | xargs)" "old/a.tscn old/b.tscn old/cut.tscn old/lost.gd"
    expect 0 scenetool pack game --preset Ship --split -o split.pck
    is "$(paths split*.pck)" "$(paths game.pck)"
    for file in a.tscn lost.gd cut.tscn; do
        preset Linux "include_filter=\"old/$file\""
        expect 1 scenetool pack game --preset Ship -o game.pck
    done

    preset Linux
    echo model >game/art/ship.glb && needs art/ship.glb
    CONTENT=$(binary_resource -1 res://old/lost.gd) imported art/ship.glb scene
    expect 1 scenetool pack game --preset Ship -o game.pck
    has "$ERR" "game/old/lost.gd:1:10: error"
}

test_a_preset_leaves_out_what_only_the_editor_imports_if_nothing_can_load_it() {
    posix_only
    game godot4
    imported art/door.png other
    preset Linux 'export_filter="all_resources"'
    echo layers >game/art/draft.ase
    printf '[remap]\n\nimporter="an.add-on"\n\n[deps]\n\nsource_file="res://art/draft.ase"\n' >game/art/draft.ase.import
    expect 0 scenetool pack game --preset Ship -o game.pck
    has "$ERR" "game/art/draft.ase: warning: left out: nothing refers to it"
    lacks <(paths game.pck) draft
    expect 0 scenetool pack game --preset Ship -o game.pck --godot false
    has "$ERR" "nothing refers to it, and the editor did not import it"
    echo 'const DRAFT = preload("res://art/draft.ase")' >game/tool.gd
    expect 1 scenetool pack game --preset Ship -o game.pck
    rm game/tool.gd && printf 'func art(stem):\n\treturn load(stem + ".ase")\n' >>game/main.gd
    expect 1 scenetool pack game --preset Ship -o game.pck
    has "$ERR" "game/art/draft.ase: error: this asset has no up-to-date import"
}

test_a_large_scene_is_binary_unless_it_might_then_work_otherwise() {
    game values
    enlarge game/{base.tscn,values.tres}
    cp -r game good
    binary() {
        expect 0 scenetool pack game -o game.pck --allow-missing
        is "$(paths game.pck | grep -o '[a-z.]*remap' | xargs)" "$1"
        rm -r game && cp -r good game
    }
    binary "base.tscn.remap values.tres.remap"
    [ "$(wc -c <game.pck)" -lt 8000 ]
    lacks <(paths game.pck) "base.tscn "
    stored=$(scenetool cat game.pck res://base.tscn.remap | cut -s -d '"' -f 2)
    is "$(scenetool cat game.pck "$stored" | tail -c 4)" RSCC
    expect 0 scenetool pack game -o again.pck -j 1 --no-cache
    cmp game.pck again.pck
    expect 0 scenetool pack "$TESTDATA/pack/values" -o patch.pck --against game.pck
    is "$(paths game.pck patch.pck | grep -o ' base[a-z.]*' | xargs)" base.tscn

    for value in 'Object(Resource,"a":1)' '[Array[int]([1])]' 'Array[int]([1])' 'PackedVector2Array(1)' '"\u00e9"' \
        'NodePath("a::b")' 'Vector2i(1.5, 2)' 99999999999999999999; do
        echo "metadata/odd = $value" >>game/values.tres && binary base.tscn.remap
    done
    echo 'metadata/odd = SubResource("gone")' >>game/values.tres && binary ''
    sed -i 's/name="Later"/& later=1/' game/base.tscn && binary values.tres.remap
    sed -i 's|res://values|values|' game/base.tscn && binary values.tres.remap
    rm game/holder.gd && binary values.tres.remap
    sed -i 's/counts: Array.int./counts: Variant/' game/holder.gd && binary values.tres.remap
    sed -i '/var prices/d' game/holder.gd && binary values.tres.remap
    echo 'const HEIR = preload("heir.tscn")' >>game/holder.gd && binary values.tres.remap
    printf 'class_name Spawner\nconst BASE = preload("base.tscn")\n' >game/spawner.gd
    echo 'var spawner: Spawner' >>game/holder.gd && binary values.tres.remap
    echo 'var text = FileAccess.get_file_as_string("res://values.tres")' >>game/holder.gd && binary base.tscn.remap
    echo 'const VALUES = "res://values.tres"' >>game/holder.gd && binary "base.tscn.remap values.tres.remap"
    echo 'extends Resource' >game/table.gd
    sed -i -e '1a [ext_resource type="Script" path="res://table.gd" id="1"]' -e '$a script = ExtResource("1")' game/values.tres
    binary base.tscn.remap
    mkdir game/levels && mv game/values.tres game/levels && sed -i 's|res://values|res://levels/values|' game/base.tscn
    echo 'const LEVELS = "res://levels"' >>game/holder.gd && binary base.tscn.remap
    sed -i s/4.6/4.3/ game/project.godot && binary ""
    sed -i 's/"4.6"/&, "Double Precision"/' game/project.godot && binary ""
    printf '[editor]\n\nexport/convert_text_resources_to_binary=false\n' >>game/project.godot && binary ""
}

test_a_top_folder_is_packed_if_a_script_adds_to_its_path() {
    game values
    mkdir -p game/{levels/cave,songs} && touch game/{levels/cave/a.txt,songs/b.txt,songs.txt}
    echo 'var places = ["res://levels".path_join(name), "res://songs" + "/" + name]' >>game/holder.gd
    expect 0 scenetool pack game -o game.pck
    is "$(paths game.pck | grep -o '[a-z/]*\.txt' | xargs)" "levels/cave/a.txt songs/b.txt"
}

test_a_patch_over_its_base_has_the_files_of_a_whole_build() {
    game godot4
    imported art/door.png other
    echo 1 | tee game/{old,same}.json >/dev/null
    expect 0 scenetool pack game --all -o base.pck
    mv game/old.json game/new.json && echo '# new' >>game/main.gd
    expect 0 scenetool pack game --all -o whole.pck
    expect 0 scenetool pack game --all -o patch.pck --against base.pck
    is "$(scenetool ls patch.pck | cut -f 2,4 | xargs)" "script main.gd other new.json removed old.json"
    is "$(scenetool ls base.pck patch.pck | grep -v removed)" "$(scenetool ls whole.pck)"
    expect 1 scenetool diff base.pck patch.pck
    has "$OUT" "1 added, 1 removed, 1 changed"
    expect 2 scenetool verify whole.pck patch.pck
    expect 2 scenetool pack game -o patch.pack --against base.pck

    sed -i s/4.4/4.3/ game/project.godot
    expect 0 scenetool pack game --all -o patch.pck --against base.pck
    lacks <(scenetool ls patch.pck) removed
    printf '[remap]\n\nimporter="keep"\n' >game/art/door.png.import
    expect 2 scenetool pack game --allow-missing --all -o patch.pck --against base.pck
    has "$ERR" "the patch must remove art/door.png.import"
}

test_a_level_has_its_own_imports_and_the_main_scene_is_no_level() {
    game godot4
    imported art/door.png other
    expect 0 scenetool pack game -o whole.pck
    echo model >game/art/cave.glb && imported art/cave.glb scene
    printf '%s\n' '[gd_scene format=3]' '[ext_resource type="PackedScene" path="res://art/cave.glb" id="1"]' \
        '[node name="Cave" instance=ExtResource("1")]' >game/cave.tscn
    for roots in --include=cave.tscn --root=cave.tscn "--root=project.godot --root=main.tscn --root=cave.tscn"; do
        read -ra options <<<"$roots"
        expect 0 scenetool pack game --split -o game.pck "${options[@]}"
        is "$(echo game*.pck)" "game-cave.pck game.pck"
        has <(paths game-cave.pck) .godot/imported/cave.glb
        is "$(paths game.pck)" "$(paths whole.pck)"
    done
}

test_the_editors_own_layout_is_read_and_damage_is_found() {
    printf %b "GDPC$(le 4 3)$(le 12 4)$(le 4 2)$(le 8 104)$(le 8 109)$(le 64 0)hello$(le 4 1)$(le 4 8)a/b.txt\\x00" \
        "$(le 8 0)$(le 8 5)$(printf hello | md5 | sed 's/../\\x&/g')$(le 4 0)" >game.pck
    for path in a/b.txt res://a/b.txt; do is "$(scenetool cat game.pck $path)" hello; done
    expect 0 scenetool verify game.pck
    for size in 4 100 111 130; do
        head -c $size game.pck >short.pck
        expect 1 scenetool verify short.pck
        has "$ERR" "cut short"
    done
    sed 's|a/b.txt|../b.tx|' game.pck >escapes.pck
    expect 2 scenetool unpack escapes.pck -o out
    cp game.pck locked.pck && flip locked.pck 20
    expect 2 scenetool ls locked.pck
    has "$ERR" encrypted
    flip game.pck 105
    expect 1 scenetool verify game.pck
    has "$ERR" "the content of a/b.txt does not match its MD5"
}

run_suite
