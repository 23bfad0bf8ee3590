#!/bin/bash
# Merging whole projects by asset ID. Each case is tried with either branch as ours.
# shellcheck disable=SC2317 # both_ways calls each `check`
. tests/support/project_merging.sh

# IDs

test_two_ids_of_one_asset_become_one_in_every_file() {
    unity_project
    echo 'class Door {}' >Assets/Door.cs
    branches "meta Assets/Door.cs ann && data Assets/Gate.asset Assets/Door.cs && use Assets/Door.cs >>Assets/Level.asset" \
        "meta Assets/Door.cs bob && data Assets/Hatch.asset Assets/Door.cs && sed -i 's/speed: 1/speed: 2/' Assets/Level.asset"
    check() {
        settles
        has "$HOME/said" 'each side gave it an ID'
        is "$(guid Assets/Door.cs)" "$(md5sum <<<ann | cut -c 1-32)" # it has more uses
        for user in Gate Hatch Level; do has "Assets/$user.asset" "$(guid Assets/Door.cs)"; done
        has Assets/Level.asset 'speed: 2'
    }
    both_ways check
}

test_a_file_that_neither_side_changed_follows_the_id_too() {
    unity_project
    echo 'class Door {}' >Assets/Door.cs
    meta Assets/Door.cs bob && use Assets/Door.cs >>Assets/Rock.asset && rm Assets/Door.cs.meta
    branches "meta Assets/Door.cs ann && data Assets/1.asset Assets/Door.cs && data Assets/2.asset Assets/Door.cs && data Assets/3.asset Assets/Door.cs" "meta Assets/Door.cs bob"
    check() {
        settles
        for user in Rock 1 2 3; do has "Assets/$user.asset" "$(guid Assets/Door.cs)"; done
    }
    both_ways check
}

test_references_follow_the_id_that_the_user_chose_by_hand() {
    unity_project
    echo 'class Door {}' >Assets/Door.cs
    branches "meta Assets/Door.cs ann && data Assets/Gate.asset Assets/Door.cs" "meta Assets/Door.cs bob && data Assets/Hatch.asset Assets/Door.cs"
    check() {
        git checkout -q --theirs Assets/Door.cs.meta && git add Assets/Door.cs.meta
        expect 0 scenetool resolve
        is_finished
        git diff --exit-code "$THEIRS" Assets/Door.cs.meta
        for user in Gate Hatch; do has "Assets/$user.asset" "$(guid Assets/Door.cs)"; done
    }
    both_ways check
}

test_a_godot_script_gets_one_uid() {
    godot_project
    echo 'extends Node2D' >door.gd
    use_script() {
        echo "uid://$2" >door.gd.uid
        tscn "$1.tscn" "c$2" "[ext_resource type=\"Script\" uid=\"uid://$2\" path=\"res://door.gd\" id=\"1\"]"
        echo 'script = ExtResource("1")' >>"$1.tscn"
        printf 'extends Node\nconst DOOR = preload("uid://%s")\n' "$2" >"$1.gd" && echo "uid://d$2" >"$1.gd.uid"
    }
    branches 'use_script gate ann' 'use_script hatch bob'
    check() {
        settles
        for user in gate.tscn gate.gd hatch.tscn hatch.gd; do has "$user" "\"$(cat door.gd.uid)\""; done
    }
    both_ways check
}

test_new_references_follow_an_id_that_the_other_side_changed() {
    unity_project
    branches "meta Assets/Rock.asset again" "use Assets/Rock.asset >>Assets/Level.asset"
    check() {
        settles
        has Assets/Level.asset "$(md5sum <<<again | cut -c 1-32)"
    }
    both_ways check
}

test_a_reference_that_its_own_side_left_stale_is_no_edit() {
    unity_project
    data Assets/Level.asset Assets/Rock.asset
    branches "meta Assets/Rock.asset again" "sed -i 's/speed: 1/speed: 2/' Assets/Level.asset"
    check() {
        settles
        has Assets/Level.asset "$(guid Assets/Rock.asset)"
        has Assets/Level.asset 'speed: 2'
    }
    both_ways check
}

test_an_id_that_another_asset_has_is_not_the_one_that_is_kept() {
    unity_project
    data Assets/Level.asset Assets/Rock.asset
    echo 'class Door {}' >Assets/Door.cs
    branches "meta Assets/Door.cs ann && data Assets/Gate.asset Assets/Door.cs" "cp Assets/Rock.asset.meta Assets/Door.cs.meta && data Assets/Hill.asset Assets/Rock.asset"
    check() {
        settles
        git diff --exit-code ann Assets/{Door.cs.meta,Gate.asset,Level.asset,Rock.asset.meta}
        git diff --exit-code bob Assets/Hill.asset
    }
    both_ways check
}

test_a_reference_that_may_mean_two_assets_is_not_given_to_one() {
    unity_project
    touch Assets/Door.cs Assets/Lamp.cs
    branches 'meta Assets/Door.cs && meta Assets/Lamp.cs' \
        'meta Assets/Door.cs bob && meta Assets/Lamp.cs bob && use Assets/Lamp.cs >>Assets/Level.asset'
    check() {
        scenetool resolve >"$OUT" || true
        lacks Assets/Level.asset "$(guid Assets/Door.cs)"
        expect 0 scenetool check --min-severity error
    }
    both_ways check
}

test_one_new_id_on_two_assets_is_repaired() {
    unity_project
    add() {
        data "Assets/$1.asset" && meta "Assets/$1.asset" template && data "Assets/Uses$1.asset" "Assets/$1.asset"
    }
    branches 'add Oak' 'add Elm'
    check() {
        settles
        [ "$(guid Assets/Oak.asset)" != "$(guid Assets/Elm.asset)" ]
        for name in Oak Elm; do has "Assets/Uses$name.asset" "$(guid "Assets/$name.asset")"; done
    }
    both_ways check
}

test_an_id_in_a_script_follows_too() {
    unity_project
    echo 'class Door {}' >Assets/Door.cs
    name_door() {
        meta Assets/Door.cs "$1" && echo "const string DOOR = \"$(guid Assets/Door.cs)\";" >"Assets/$1.cs" && meta "Assets/$1.cs"
    }
    branches 'name_door ann' 'name_door bob'
    check() {
        settles
        for user in ann bob; do has "Assets/$user.cs" "$(guid Assets/Door.cs)"; done
    }
    both_ways check
}

hazel_project() {
    cp -r "$TESTDATA/hazel/lantern/." .
    printf '\n  AssetRegistryPath: AssetRegistry.hzr\n' >>Lantern.hproj
    scenetool fix --register --to-handles >/dev/null
}

# handle FILE: what the registry gives a texture.
handle() {
    grep -B 1 "/$1" Assets/AssetRegistry.hzr | grep -o '[0-9]\{12,\}'
}

# paint SCENE HANDLE: gives its first sprite that texture.
paint() {
    sed -i "0,/TextureHandle: .*/s//TextureHandle: $2/" "Assets/Scenes/$1.hazel"
}

test_two_handles_of_one_hazel_asset_become_one() {
    hazel_project
    cp Assets/Textures/Gem.png Assets/Textures/New.png
    register() {
        scenetool fix --register >/dev/null && sed -i "s/$(handle New.png)/$2/" Assets/AssetRegistry.hzr && paint "$1" "$2"
    }
    branches 'register Title 1111111111111111' 'register Bay 2222222222222222'
    check() {
        expect 0 scenetool resolve
        is "$(handle New.png)" 1111111111111111
        for scene in Title Bay; do has "Assets/Scenes/$scene.hazel" 1111111111111111; done
        expect 0 scenetool check
    }
    both_ways check
}

test_two_new_hazel_assets_with_one_name_each_get_a_handle() {
    hazel_project
    add() {
        cp "Assets/Textures/$2.png" Assets/Textures/New.png && scenetool fix --register >/dev/null && paint "$1" "$(handle New.png)"
    }
    branches 'add Title Gem' 'add Bay Sea'
    start_merge ann
    expect 0 scenetool resolve --take 1=both
    has Assets/Scenes/Bay.hazel "$(handle New.png)"
    has Assets/Scenes/Title.hazel "$(handle New_2.png)"
    [ "$(handle New.png)" != "$(handle New_2.png)" ]
    expect 0 scenetool check
}

test_two_copies_of_a_project_do_not_share_their_assets() {
    for name in old new; do mkdir $name && (cd $name && unity_project); done
    branches 'remove new/Assets/Rock.asset' '(cd old && use Assets/Rock.asset >>Assets/Level.asset)'
    check() {
        settles
        is "$(files new/Assets)" Level.asset
    }
    both_ways check
}

# Moves

test_a_sidecar_that_a_move_left_behind_goes_with_its_asset() {
    unity_project
    branches 'mv Assets/Rock.asset Assets/Stone.asset' "sed -i 's/userData: /&bob/' Assets/Rock.asset.meta"
    check() {
        settles
        git show bob:Assets/Rock.asset.meta | same - Assets/Stone.asset.meta
    }
    both_ways check
}

test_a_path_is_not_given_an_apostrophe_that_would_end_its_string() {
    godot_project
    branches "mv props/rock.tscn \"props/ann's.tscn\"" "echo \"const ROCK = preload('res://props/rock.tscn')\" >hill.gd"
    start_merge ann
    expect 0 scenetool resolve
    has "$ERR" 'the apostrophe would end its string'
    git diff --exit-code bob hill.gd
}

test_a_question_about_a_script_that_both_renamed_stays_until_it_is_answered() {
    unity_project
    seq 30 >Assets/Door.cs && meta Assets/Door.cs
    branches 'sed -i 1s/.*/ann/ Assets/Door.cs && move Assets/Door.cs Assets/Gate.cs' \
        'sed -i 1s/.*/bob/ Assets/Door.cs && move Assets/Door.cs Assets/Hatch.cs'
    check() {
        asks 'both sides moved it'
        asks 'both sides moved it'
        expect 1 scenetool resolve --take "1=$ANN"
        is "$(files Assets | tr ' ' '\n' | grep 'cs$' | uniq)" Gate.cs
    }
    both_ways check
}

test_sidecars_that_git_took_for_renames_stay_with_their_assets() {
    unity_project
    echo keep >Assets/keep.txt && meta Assets/keep.txt
    branches "remove Assets/keep.txt && data Assets/Gate.asset" "remove Assets/keep.txt && data Assets/Lamp.asset"
    check() {
        has "$OUT" rename/rename
        settles
        git diff --exit-code ann Assets/Gate.asset.meta
        git diff --exit-code bob Assets/Lamp.asset.meta
        is "$(files Assets)" 'Gate.asset Lamp.asset Level.asset Rock.asset'
    }
    both_ways check
}

test_an_edit_does_not_go_to_a_lookalike_of_a_deleted_asset() {
    unity_project
    branches "remove Assets/Rock.asset && data Assets/Tree.asset" "sed -i 's/speed: 1/speed: 2/' Assets/Rock.asset"
    check() {
        asks 'deleted it, and'
        settles --favor "$BOB"
        has Assets/Rock.asset 'speed: 2'
        has Assets/Tree.asset 'speed: 1'
    }
    both_ways check
}

test_a_moved_asset_gets_the_other_sides_edits_however_much_it_changed() {
    unity_project
    branches "move Assets/Rock.asset Assets/Stone.asset && seq -f '  field%g: 1' 40 >>Assets/Stone.asset" "sed -i 's/speed: 1/speed: 2/' Assets/Rock.asset"
    check() {
        has "$OUT" modify/delete
        settles
        is "$(files Assets)" 'Level.asset Stone.asset'
        has Assets/Stone.asset 'speed: 2'
        has Assets/Stone.asset 'field40: 1'
    }
    both_ways check
}

test_two_assets_that_swapped_names_each_get_their_own_edits() {
    unity_project
    branches "move Assets/Rock.asset Assets/x && move Assets/Level.asset Assets/Rock.asset && move Assets/x Assets/Level.asset" "sed -i 's/speed: 1/speed: 2/' Assets/Rock.asset"
    check() {
        settles
        has Assets/Level.asset 'speed: 2'
        has Assets/Rock.asset 'speed: 1'
    }
    both_ways check
}

test_a_new_name_and_a_new_folder_both_hold() {
    unity_project
    branches "move Assets/Rock.asset Assets/Stone.asset" "folder Assets/Props && move Assets/Rock.asset Assets/Props/Rock.asset"
    check() {
        settles
        is "$(files Assets)" 'Level.asset Props/Stone.asset'
    }
    both_ways check
}

test_two_moves_are_a_question_and_paths_follow_the_answer() {
    godot_project
    branches 'mv props/rock.tscn props/stone.tscn && placing hill.tscn bhill props/stone.tscn' \
        'mv props/rock.tscn props/boulder.tscn && placing cave.tscn bcave props/boulder.tscn'
    check() {
        asks 'both sides moved it, to different places'
        expect 0 scenetool resolve --take "1=$BOB"
        is_finished
        is "$(files props)" boulder.tscn
        for user in hill cave; do has "$user.tscn" res://props/boulder.tscn; done
        expect 0 scenetool resolve props/boulder.tscn --take "1=$ANN"
        is_finished
        is "$(files props)" stone.tscn
        for user in hill cave; do has "$user.tscn" res://props/stone.tscn; done
    }
    both_ways check
}

test_a_conflict_in_a_script_that_both_moved_is_still_left_after_the_answer() {
    unity_project
    script() {
        seq -f '// line %g' 20 >Assets/Door.cs && echo "class Door { int $1; }" >>Assets/Door.cs
    }
    script base && meta Assets/Door.cs
    branches 'script ann && move Assets/Door.cs Assets/Gate.cs' 'script bob && move Assets/Door.cs Assets/Hatch.cs'
    check() {
        expect 1 scenetool resolve --favor "$BOB" --format json
        is "$(json .left)" '["Assets/Hatch.cs"]'
        has Assets/Hatch.cs 'int ann'
        has Assets/Hatch.cs 'int bob'
    }
    both_ways check
}

test_a_folder_that_both_moved_is_one_question() {
    unity_project
    folder Assets/Props && folder Assets/Props/Old && data Assets/Props/Oak.asset && data Assets/Props/Old/Elm.asset
    branches "move Assets/Props Assets/Trees" "move Assets/Props Assets/Plants"
    check() {
        asks 'the other files that were moved with it follow'
        is "$(grep -c '\[conflict\]' "$OUT")" 1
        expect 0 scenetool resolve --take "1=$BOB"
        is_finished
        git diff --exit-code bob
    }
    both_ways check
}

test_the_names_of_imported_files_follow_the_path() {
    godot_project
    picture() {
        local name
        name=res://.godot/imported/${1##*/}-$(printf 'res://%s' "$1" | md5sum | cut -c 1-32)$2.ctex
        printf '\0picture' >"$1"
        printf '[remap]\n\nimporter="texture"\ntype="CompressedTexture2D"\nuid="uid://bsky"\npath%s="%s"\n\n[deps]\n\n' "$2" "$name"
        printf 'source_file="res://%s"\ndest_files=["%s"]\n\n[params]\n\ncompress/mode=%s\n' "$1" "$name" "$3"
    }
    picture sky.png '' 0 >sky.png.import
    branches "rm sky.png* && picture props/day-sky.png '' 0 >props/day-sky.png.import" 'picture sky.png .s3tc 2 >sky.png.import'
    check() {
        settles
        picture props/day-sky.png .s3tc 2 | same - props/day-sky.png.import
    }
    both_ways check
}

test_new_paths_follow_an_asset_that_the_other_side_moved() {
    godot_project
    tscn props/bush.tscn ''
    branches 'mkdir plants && mv props/bush.tscn plants' \
        'placing hill.tscn bhill props/bush.tscn && echo "const BUSH = preload(\"res://props/bush.tscn\")" >hill.gd && echo uid://bgd >hill.gd.uid'
    check() {
        settles
        has hill.tscn res://plants/bush.tscn
        has hill.gd res://plants/bush.tscn
    }
    both_ways check
}

test_a_new_asset_goes_along_with_its_folder() {
    godot_project
    branches 'mv props things' 'tscn props/bush.tscn bbush && placing hill.tscn bhill props/bush.tscn'
    check() {
        settles
        is "$(files things)" 'bush.tscn rock.tscn'
        has hill.tscn res://things/bush.tscn
        [ ! -e props ]
    }
    both_ways check
}

# Deletions

test_a_deleted_and_changed_asset_is_a_question_with_either_answer() {
    unity_project
    branches "remove Assets/Rock.asset" "sed -i 's/speed: 1/speed: 2/' Assets/Rock.asset"
    check() {
        asks 'no scene or resource uses it'
        has "$OUT" "$ANN by ann on"
        has "$OUT" '"work of bob"'
        expect 0 scenetool resolve --take "1=$ANN"
        is_finished
        is "$(git ls-files "Assets/Rock*")" ""
        expect 0 scenetool resolve Assets/Rock.asset --take "1=$BOB"
        is_finished
        git diff --exit-code bob
        expect 1 scenetool resolve --undo
        has "$OUT" '1 conflict left'
        git rm -q Assets/Rock.asset
        expect 0 scenetool resolve
        is_finished
        git diff --exit-code ann
    }
    both_ways check
}

test_a_new_use_of_a_deleted_asset_is_a_conflict_though_git_is_silent() {
    unity_project
    data Assets/Moss.asset && data Assets/Rock.asset Assets/Moss.asset
    branches "remove Assets/Rock.asset && remove Assets/Moss.asset" "use Assets/Rock.asset >>Assets/Level.asset"
    check() {
        has "$OUT" 'went well'
        expect 1 git commit --no-edit
        has "$ERR" 'scenetool resolve'
        asks 'made a new use of it; it is still used by Assets/Level.asset'
        expect 2 scenetool resolve --take "1=$ANN"
        settles --favor "$ANN"
        is "$(files Assets)" 'Level.asset Moss.asset Rock.asset'
    }
    both_ways check
}

test_the_deletion_wins_once_the_use_is_removed_by_hand() {
    godot_project
    branches 'rm props/rock.tscn' 'placing hill.tscn bhill props/rock.tscn'
    check() {
        asks 'it is still used by hill.tscn'
        tscn hill.tscn bhill && git add hill.tscn
        expect 0 scenetool resolve
        is_finished
        [ ! -e props ]
    }
    both_ways check
}

test_a_deletion_wins_over_a_move_of_the_whole_folder() {
    unity_project
    folder Assets/Props && data Assets/Props/Oak.asset && data Assets/Props/Elm.asset
    branches "remove Assets/Props/Oak.asset" "move Assets/Props Assets/Trees"
    check() {
        settles
        is "$(files Assets/Trees)" Elm.asset
    }
    both_ways check
}

test_a_deleted_folder_keeps_its_sidecar_for_a_new_file() {
    unity_project
    folder Assets/Props && data Assets/Props/Oak.asset
    branches "remove Assets/Props" "data Assets/Props/Elm.asset"
    check() {
        settles
        is "$(files Assets/Props)" Elm.asset
        git diff --exit-code main Assets/Props.meta
    }
    both_ways check
}

test_a_decision_that_keeps_a_use_keeps_the_asset() {
    unity_project
    data Assets/Level.asset Assets/Rock.asset
    branches "remove Assets/Rock.asset && data Assets/Level.asset" "sed -i 's/fileID: 11400000, guid/fileID: 2, guid/' Assets/Level.asset"
    check() {
        expect 0 scenetool resolve --favor "$BOB"
        is "$(files Assets)" 'Level.asset Rock.asset'
        expect 0 scenetool resolve Assets/Level.asset --take "1=$ANN"
        is_finished
        is "$(files Assets)" Level.asset
    }
    both_ways check
}

test_taking_the_base_keeps_the_asset_that_it_names() {
    unity_project
    data Assets/Level.asset Assets/Rock.asset
    point() {
        data "Assets/$1.asset" && sed -i "s/$(guid Assets/Rock.asset)/$(guid "Assets/$1.asset")/" Assets/Level.asset
    }
    branches 'point Oak && remove Assets/Rock.asset' 'point Elm'
    check() {
        expect 0 scenetool resolve --take 1=base
        is_finished
        git diff --exit-code main Assets/Level.asset Assets/Rock.asset
    }
    both_ways check
}

test_a_new_node_that_uses_a_deleted_scene_is_a_question() {
    godot_project
    placing hill.tscn bhill props/rock.tscn
    branches 'rm props/rock.tscn && tscn hill.tscn bhill' \
        "printf '\\n[node name=\"More\" parent=\".\" instance=ExtResource(\"1\")]\\n' >>hill.tscn"
    check() {
        asks 'made a new use of it'
    }
    both_ways check
}

# Additions

test_an_answer_about_a_sidecar_holds_while_its_script_is_unmerged() {
    unity_project
    add() {
        echo "class Door { int $1; }" >Assets/Door.cs && meta Assets/Door.cs "$1" && sed -i "s/userData: /&$1/" Assets/Door.cs.meta
    }
    branches 'add ann' 'add bob'
    check() {
        scenetool resolve Assets/Door.cs.meta --take "1=$ANN" >/dev/null 2>&1
        expect 1 scenetool resolve
        is "$(git ls-files -u Assets/Door.cs.meta)" ""
        has Assets/Door.cs.meta 'userData: ann'
    }
    both_ways check
}

test_two_new_files_with_one_name_can_both_be_kept() {
    godot_project
    add() {
        tscn tree.tscn "b$1" && sed -i "s/z_index = 1/z_index = $2/" tree.tscn && placing "$1.tscn" "c$1" tree.tscn
    }
    branches 'add ann 2' 'add bob 3'
    check() {
        asks 'each side added a different file with this name'
        expect 0 scenetool resolve --take 1=both
        is_finished
        git diff --exit-code "$OURS" tree.tscn "$OURS.tscn"
        git show "$THEIRS:tree.tscn" | same - tree_2.tscn
        has "$THEIRS.tscn" "uid=\"uid://b$THEIRS\" path=\"res://tree_2.tscn\""
        expect 2 scenetool resolve tree.tscn --take 1=ours
        expect 0 scenetool resolve tree.tscn --take 1=both-reversed
        lacks "$OUT" 'mixed it up'
        is_finished
        git diff --exit-code "$THEIRS" tree.tscn "$THEIRS.tscn"
        has "$OURS.tscn" res://tree_2.tscn
    }
    both_ways check
}

test_the_base_is_not_offered_where_it_has_an_error_that_both_sides_mended() {
    godot_project
    echo 'material = SubResource("gone")' >>props/rock.tscn
    branches "sed -i 's/SubResource.*/null/' props/rock.tscn" 'sed -i /gone/d props/rock.tscn'
    check() { asks 'choices: ours, theirs, a value'; }
    both_ways check
}

test_two_new_levels_with_one_name_are_not_blended() {
    godot_project
    add() {
        tscn level.tscn "b$1" && printf '\n[node name="%s" type="Node2D" parent="."]\n' "$2" >>level.tscn
    }
    branches 'add ann Cave' 'add bob Beach'
    check() {
        [ -n "$(git ls-files -u)" ]
        asks 'each side added a different file with this name'
        settles --favor ours
        git diff --exit-code "$OURS" level.tscn
    }
    both_ways check
}

test_two_new_prefabs_with_one_name_are_not_blended() {
    unity_project
    add() {
        { header && object "$1" Top 0 0 $(($2 + 1)) && object "$2" "Part$2" $(($1 + 1)); } >Assets/New.prefab
        meta Assets/New.prefab "$2"
    }
    branches 'add 10 20' 'add 30 40'
    check() { asks 'each side added a different file with this name'; }
    both_ways check
}

test_two_new_unity_scenes_from_one_template_are_not_blended() {
    unity_project
    add() { { scene && object 10 Camera && object "$1" "Thing$1" 0 1; } >Assets/New.unity && meta Assets/New.unity "$1"; }
    branches 'add 20' 'add 30'
    check() { asks 'each side added a different file with this name'; }
    both_ways check
}

test_a_new_use_of_a_class_keeps_its_deleted_script() {
    godot_project
    echo 'class_name Util' >util.gd && echo 'extends Node' >door.gd && scenetool fix -q
    branches 'rm util.gd*' "echo 'func open(): Util.run()' >>door.gd"
    check() {
        asks 'made a new use of it; it is still used by door.gd'
        settles --favor "$ANN"
        [ -e util.gd ]
    }
    both_ways check
}

test_a_new_use_of_a_csharp_type_keeps_its_deleted_script() {
    unity_project
    echo 'class Util {}' >Assets/Util.cs && meta Assets/Util.cs
    branches 'remove Assets/Util.cs' "echo 'class Door { Util util; }' >Assets/Door.cs && meta Assets/Door.cs"
    check() { asks 'it is still used by Assets/Door.cs'; }
    both_ways check
}

test_a_new_use_of_a_class_in_a_built_in_script_keeps_its_deleted_script() {
    godot_project
    echo 'class_name Util' >util.gd
    branches 'rm util.gd' "tscn a.tscn ba '[sub_resource type=\"GDScript\" id=\"1\"]' 'script/source = \"var u: Util\"'"
    check() { asks 'it is still used by a.tscn'; }
    both_ways check
}

test_a_name_that_is_no_use_of_a_deleted_class_keeps_no_script() {
    mkdir godot unity && (cd godot && godot_project) && (cd unity && unity_project)
    for name in Node1 Item Inner Global; do echo "class_name $name" >godot/old_$name.gd; done
    for name in Mode Own Half; do echo "partial class $name {}" >unity/Assets/Old$name.cs; done
    echo 'partial class Half {}' >unity/Assets/Half.cs
    delete() {
        rm godot/old_* unity/Assets/Old* && printf '[autoload]\n\nGlobal="*res://props/rock.tscn"\n' >>godot/project.godot
    }
    mention() {
        printf '%s\n' 'enum { Item }' 'class Inner: pass' "func f(): print(\$Node1.name, Inner.new(), Global.name)" >godot/new.gd
        echo 'class A { int Mode { get; } enum Own {} Own o; Half h; void F() { Mode.ToString(); } }' >unity/Assets/A.cs
    }
    branches delete mention
    expect 0 scenetool merge-tree ann bob
    lacks <(git ls-tree -r --name-only "$(cat "$OUT")" | tr '[:upper:]' '[:lower:]') old
}

test_two_new_scenes_without_ids_are_different_if_their_roots_are() {
    godot_project
    branches 'tscn x.tscn "" && mv x.tscn new.tscn' 'tscn y.tscn "" && mv y.tscn new.tscn'
    check() { asks 'each side added a different file with this name'; }
    both_ways check
}

test_a_class_that_moved_or_is_only_mentioned_keeps_no_script() {
    godot_project
    echo 'class_name Util' >util.gd && echo 'class_name Old' >old.gd && echo 'extends Node' | tee door.gd >tools.gd
    scenetool fix -q
    branches "rm util.gd* old.gd* && echo 'class_name Util' >>tools.gd" "echo 'func open(): Util.run(\"Old\") # Old' >>door.gd"
    check() {
        settles
        is "$(git ls-files '*.gd' | xargs)" 'door.gd tools.gd'
    }
    both_ways check
}

test_two_new_files_with_one_id_merge_or_are_both_kept() {
    unity_project
    branches "data Assets/Oak.asset && sed -i 's/speed: 1/speed: 2/' Assets/Oak.asset" 'data Assets/Oak.asset'
    check() {
        asks 'both sides added it, differently'
        expect 0 scenetool resolve --take 1=both
        is_finished
        git diff --exit-code "$OURS" Assets/Oak.asset Assets/Oak.asset.meta
        git show "$THEIRS:Assets/Oak.asset" | same - Assets/Oak_2.asset
    }
    both_ways check
}

test_one_of_two_new_pictures_stands_in_for_the_other() {
    unity_project
    add() {
        printf '\0%s' "$1" >Assets/sky.png && meta Assets/sky.png "$1" && data "Assets/$1.asset" Assets/sky.png
    }
    branches 'add ann' 'add bob'
    check() {
        asks 'each side added a different file'
        expect 0 scenetool resolve --take 1=both
        is "$(files Assets)" 'Level.asset Rock.asset ann.asset bob.asset sky.png sky_2.png'
        expect 0 scenetool resolve Assets/sky.png --take "1=$BOB"
        is_finished
        is "$(files Assets)" 'Level.asset Rock.asset ann.asset bob.asset sky.png'
        git diff --exit-code bob Assets/sky.png Assets/sky.png.meta
        has Assets/ann.asset "$(guid Assets/sky.png)"
    }
    both_ways check
}

test_a_move_onto_a_path_that_the_other_side_took_keeps_both() {
    unity_project
    branches "move Assets/Rock.asset Assets/Tree.asset" "data Assets/Tree.asset && echo '  leaves: 9' >>Assets/Tree.asset"
    check() {
        asks 'each side put a different asset at Assets/Tree.asset'
        settles --favor ours
        is "$(files Assets)" 'Level.asset Tree.asset Tree_2.asset'
        has Assets/Tree_2.asset 'leaves: 9'
    }
    both_ways check
}

test_a_picture_that_both_changed_is_a_question_and_source_code_is_left_to_git() {
    unity_project
    paint() {
        printf '\0%s' "$1" >Assets/sky.png && echo "class Door { int $1; }" >Assets/Door.cs
    }
    paint base && meta Assets/sky.png && meta Assets/Door.cs
    branches 'paint ann' 'paint bob'
    check() {
        asks 'it is binary'
        cp Assets/Door.cs ../marked
        expect 1 scenetool resolve --favor "$BOB" --format json
        is "$(json .left)" '["Assets/Door.cs"]'
        git diff --exit-code bob Assets/sky.png
        same ../marked Assets/Door.cs
    }
    both_ways check
}

run_suite
