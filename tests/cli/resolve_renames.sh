#!/bin/bash
# What one side renamed, moved or deleted, and the other side names in other files.
# shellcheck disable=SC2317,SC2119 # both_ways calls each `check`, and `settles` needs no options
. tests/support/project_merging.sh

rock_with_script() {
    godot_project
    echo 'extends Node2D' >props/rock.gd && echo uid://bgd >props/rock.gd.uid
    tscn props/rock.tscn brock '[ext_resource type="Script" uid="uid://bgd" path="res://props/rock.gd" id="1"]'
    echo 'script = ExtResource("1")' >>props/rock.tscn
    placing hill.tscn bhill props/rock.tscn
}

# node FILE NAME PARENT [TYPE]
node() {
    printf '\n[node name="%s" type="%s" parent="%s"]\n' "$2" "${4:-Node2D}" "$3" >>"$1"
}

test_new_paths_follow_a_node_that_the_other_side_renamed() {
    rock_with_script
    node props/rock.tscn Moss . Sprite2D && echo 'position = Vector2(3, 4)' >>props/rock.tscn
    use_moss() {
        printf '\n%s\n' $'[node name="Moss" parent="Part" index="0"]\nvisible = false' \
            '[node name="Bug" type="Node2D" parent="Part/Moss" index="0"]' '[node name="Moss" type="Node2D" parent="."]' \
            '[editable path="Part"]' >>hill.tscn
        echo "@onready var moss = \$Moss" >>props/rock.gd
    }
    branches 'sed -i s/Moss/Lichen/ props/rock.tscn' use_moss
    check() {
        settles
        has hill.tscn '[node name="Lichen" parent="Part" index="0"]'
        has hill.tscn '[node name="Bug" type="Node2D" parent="Part/Lichen" index="0"]'
        has hill.tscn '[node name="Moss" type="Node2D" parent="."]'
        has props/rock.gd "moss = \$Lichen"
    }
    both_ways check
}

test_new_paths_follow_a_node_that_the_other_side_wrapped_in_a_new_parent() {
    godot_project
    printf '\n[node name="Moss" type="Sprite2D" parent="."]\nposition = Vector2(3, 4)\n' >>props/rock.tscn
    placing hill.tscn bhill props/rock.tscn
    wrap() {
        sed -i 's/^.node name="Moss".*/[node name="Top" type="Node2D" parent="."]\n\n&/; s/\(Moss.*parent=\)"."/\1"Top"/' props/rock.tscn
    }
    use_moss() {
        printf '\n%s\n' $'[node name="Moss" parent="Part" index="0"]\nvisible = false' \
            $'[node name="Eye" type="RemoteTransform2D" parent="Part/Moss"]\nremote_path = NodePath("../..")' \
            '[editable path="Part"]' >>hill.tscn
    }
    branches wrap use_moss
    check() {
        settles
        has hill.tscn '[node name="Moss" parent="Part/Top" index="0"]'
        has hill.tscn '[node name="Eye" type="RemoteTransform2D" parent="Part/Top/Moss"]'
        has hill.tscn 'remote_path = NodePath("../../..")'
    }
    both_ways check
}

test_paths_in_other_files_follow_the_second_of_two_new_nodes_with_one_name() {
    rock_with_script
    use_moss() {
        node props/rock.tscn Moss . Label && node hill.tscn Bug Part/Moss
        echo "@onready var moss = \$Moss" >>props/rock.gd
    }
    branches 'node props/rock.tscn Moss . Sprite2D' use_moss
    check() {
        local bob_second=both bob_first=both-reversed
        [ "$BOB" = theirs ] || bob_second=both-reversed bob_first=both
        expect 0 scenetool resolve props/rock.tscn --take "1=$bob_second"
        is_finished
        has props/rock.tscn '[node name="Moss2" type="Label"'
        has hill.tscn 'parent="Part/Moss2"'
        has props/rock.gd "moss = \$Moss2"
        expect 0 scenetool resolve props/rock.tscn --take "1=$bob_first"
        is_finished
        git diff --exit-code bob hill.tscn props/rock.gd
    }
    both_ways check
}

test_a_script_with_a_conflict_of_its_own_follows_the_answer_and_a_staged_one_is_named() {
    rock_with_script
    branches "node props/rock.tscn Moss . Sprite2D && echo 'var a' >>props/rock.gd" \
        "node props/rock.tscn Moss . Label && echo 'var b = \$Moss' >>props/rock.gd"
    git checkout -q ann && start_merge bob
    expect 1 scenetool resolve props/rock.tscn --take 1=both
    has props/rock.gd "b = \$Moss2" && has props/rock.gd '<<<<<<<'
    lacks "$OUT" 'rock.gd: no conflicts'
    expect 1 scenetool resolve props/rock.tscn --take 1=both-reversed
    lacks props/rock.gd Moss2
    sed -i '/^[<=>]/d' props/rock.gd && git add props/rock.gd
    expect 0 scenetool resolve props/rock.tscn --take 1=both
    has "$ERR" 'rock.gd: warning: you staged this file, so it was not updated'
}

test_a_rebase_does_not_rename_a_node_that_later_commits_use() {
    rock_with_script
    branches 'node props/rock.tscn Moss . Sprite2D' 'node props/rock.tscn Moss . Label'
    echo "var b = \$Moss" >>props/rock.gd && git commit -qam later
    expect 1 git rebase ann
    expect 2 scenetool resolve --take 1=both
    expect 0 scenetool resolve --take 1=both-reversed
    GIT_EDITOR=true expect 0 git rebase --continue
    has props/rock.tscn '[node name="Moss" type="Label"'
}

test_a_new_use_of_a_deleted_node_in_another_file_is_a_question() {
    rock_with_script
    node props/rock.tscn Moss . && node props/rock.tscn Spore Moss && node props/rock.tscn Crack .
    branches "sed -i '/Moss/,+1d' props/rock.tscn" 'node hill.tscn Bug Part/Moss'
    check() {
        asks 'made a new use of it in hill.tscn'
        expect 0 scenetool resolve props/rock.tscn --take "1=$ANN"
        git diff --exit-code --cached ann props/rock.tscn
        expect 1 scenetool resolve --undo props/rock.tscn
        settles --favor "$ANN"
        git diff --exit-code bob
    }
    both_ways check
}

test_a_new_path_in_a_script_keeps_a_node_whose_parent_was_renamed_too() {
    rock_with_script
    node props/rock.tscn Top . && echo 'z_index = 4' >>props/rock.tscn && node props/rock.tscn Moss Top && node props/rock.tscn Crack Top
    branches "sed -i '/Moss/,+1d; s/Top/Peak/' props/rock.tscn" "echo '@onready var moss = \$Top/Moss' >>props/rock.gd"
    check() {
        asks 'made a new use of it in props/rock.gd'
        settles --favor "$ANN"
        has props/rock.tscn '[node name="Moss" type="Node2D" parent="Peak"]'
        has props/rock.gd "\$Peak/Moss"
    }
    both_ways check
}

test_an_old_use_of_a_deleted_node_is_no_question() {
    rock_with_script
    node props/rock.tscn Moss . && printf '\nvar moss = get_node("Moss")\n\n\n\n' >>props/rock.gd
    branches "sed -i '/Moss/d' props/rock.tscn props/rock.gd" "echo 'var size = 2' >>props/rock.gd"
    check() {
        settles
        lacks props/rock.tscn Moss
    }
    both_ways check
}

test_a_new_override_of_a_deleted_unity_part_is_a_question() {
    unity_project
    { header && object 10 Robot 0 0 21 && object 20 Arm 11; } >Assets/Robot.prefab && meta Assets/Robot.prefab
    level() {
        { scene && G=$(guid Assets/Robot.prefab) instance "$1" | sed "s/fileID: 7,/fileID: $2,/"; } >Assets/Hall.unity
    }
    level m_Name=Robot 10 && meta Assets/Hall.unity
    branches '{ header && object 10 Robot; } >Assets/Robot.prefab' 'level m_IsActive=0 20'
    check() {
        asks 'made a new use of it in Assets/Hall.unity'
        settles --favor "$ANN"
        git diff --exit-code bob
    }
    both_ways check
}

test_two_moves_that_make_a_cycle_are_a_question() {
    godot_project
    nodes() {
        tscn props/rock.tscn brock
        printf '\n[node name="%s" type="%s" parent="%s"]\nz_index = %s\n' "$@" >>props/rock.tscn
    }
    nodes Moss Sprite2D . 5 Bug Area2D . 7
    branches 'nodes Bug Area2D . 7 Moss Sprite2D Bug 5' \
        "nodes Moss Sprite2D . 5 Bug Area2D Moss 7 && placing hill.tscn bhill props/rock.tscn && echo 'a = NodePath(\"Moss/Bug\")' >>hill.tscn"
    check() { asks rock.tscn; }
    both_ways check
}

# clip NAME VALUE: a clip with one keyframe for the child Arm.
clip() {
    header && document 74 7400000 AnimationClip "m_Name: $1" m_FloatCurves: '- curve:' '    m_Curve:' '    - time: 0' \
        "      value: $2" '  attribute: m_IsActive' '  path: Arm' '  classID: 1' '  script: {fileID: 0}'
}

test_unity_clips_follow_a_part_that_the_other_side_renamed() {
    unity_project
    clip Wave 1 >Assets/Wave.anim && meta Assets/Wave.anim
    # plays CLIP...: the prefab, whose root plays those.
    plays() {
        local name clips=()
        for name; do clips+=("- {fileID: 7400000, guid: $(guid "Assets/$name.anim"), type: 2}"); done
        header && object 10 Robot 0 0 21 12 && document 111 12 Animation 'm_GameObject: {fileID: 10}' m_Animations: "${clips[@]}"
        object 20 Arm 11
    }
    plays Wave >Assets/Robot.prefab && meta Assets/Robot.prefab
    animate() {
        clip Wave 0 >Assets/Wave.anim
        clip Point 1 >Assets/Point.anim && meta Assets/Point.anim && plays Wave Point >Assets/Robot.prefab
    }
    branches 'sed -i s/Arm/Claw/ Assets/Robot.prefab Assets/Wave.anim' animate
    check() {
        settles
        clip Wave 0 | sed s/Arm/Claw/ | cmp - Assets/Wave.anim
        has Assets/Point.anim 'path: Claw'
    }
    both_ways check
}

# enemy_project: a Godot script with two fields, and a scene that gives one a value.
enemy_project() {
    godot_project
    printf 'extends Node2D\n@export var speed := 1.0\n@export var size := 1.0\n%s' "${1-}" >enemy.gd
    echo uid://bgd >enemy.gd.uid
    enemy enemy.tscn benemy 'speed = 2.5'
    placing hill.tscn bhill enemy.tscn
}

# enemy PATH UID LINE
enemy() {
    tscn "$1" "$2" '[ext_resource type="Script" uid="uid://bgd" path="res://enemy.gd" id="1"]'
    printf 'script = ExtResource("1")\n%s\n' "$3" >>"$1"
}

test_new_values_follow_a_godot_field_that_the_other_side_renamed() {
    enemy_project
    use_speed() {
        enemy bat.tscn bbat 'speed = 9.0'
        sed -i 's/^speed = .*/speed = 3.5/' enemy.tscn
        printf 'speed = 4.0\n\n[node name="Wind" type="Node2D" parent="."]\nspeed = 7.0\n' >>hill.tscn
    }
    branches 'sed -i s/speed/pace/ enemy.gd enemy.tscn' use_speed
    check() {
        settles
        is "$(grep -h '^speed\|^pace' bat.tscn enemy.tscn hill.tscn | paste -sd ,)" 'pace = 9.0,pace = 3.5,pace = 4.0,speed = 7.0'
    }
    both_ways check
}

test_a_script_shows_a_rename_by_how_it_uses_the_field() {
    enemy_project $'func _process(delta):\n\tscale *= size * delta\n'
    branches 'sed -i s/size/growth/ enemy.gd' "enemy bat.tscn bbat 'size = 9.0'"
    check() {
        settles
        has bat.tscn 'growth = 9.0'
    }
    both_ways check
}

test_values_do_not_follow_a_field_that_another_replaced() {
    enemy_project
    branches 'sed -i s/speed/damage/ enemy.gd && sed -i "s/^speed.*/damage = 40.0/" enemy.tscn' "enemy bat.tscn bbat 'speed = 9.0'"
    check() {
        settles
        has bat.tscn 'speed = 9.0'
    }
    both_ways check
}

# weapon_project VALUE: a Unity script with a field that starts at 5, and an asset that has it at VALUE.
weapon_project() {
    unity_project
    printf 'class Weapon : ScriptableObject {\n    public int power = 5;\n}\n' >Assets/Weapon.cs && meta Assets/Weapon.cs
    weapon Sword "$1"
}

weapon() {
    asset "m_Script: {fileID: 11500000, guid: $(guid Assets/Weapon.cs), type: 3}" "power: $2" >"Assets/$1.asset"
    meta "Assets/$1.asset"
}

test_new_values_follow_a_unity_field_that_the_other_side_renamed() {
    weapon_project 12
    branches 'sed -i s/power/damage/ Assets/Weapon.cs Assets/Sword.asset' 'weapon Axe 30'
    check() {
        settles
        has Assets/Axe.asset 'damage: 30'
    }
    both_ways check
}

test_an_initial_value_does_not_show_that_a_field_was_renamed() {
    weapon_project 5
    branches 'sed -i s/power/price/ Assets/Weapon.cs Assets/Sword.asset' 'weapon Axe 30'
    check() {
        settles
        has Assets/Axe.asset 'power: 30'
    }
    both_ways check
}

# leaves FILE TEXT: the merge goes through, and the file has this text.
leaves() {
    git checkout -q ann
    expect 0 scenetool merge-tree ann bob
    git show "$(cat "$OUT"):$1" >result
    has result "$2"
}

test_a_value_that_one_side_removed_does_not_return_under_its_new_name() {
    enemy_project
    echo 'speed = 4.0' >>hill.tscn
    branches 'sed -i s/speed/pace/ enemy.gd enemy.tscn hill.tscn' 'sed -i /speed/d hill.tscn'
    check() {
        settles
        git diff --exit-code bob hill.tscn
    }
    both_ways check
}

test_values_stay_with_a_field_that_moved_to_a_base_class() {
    enemy_project $'func _process(delta):\n\tscale *= size * delta\n'
    move_up() {
        printf 'extends Node2D\n@export var size := 1.0\n' >base.gd
        sed -i 's/size/growth/; s|Node2D|"res://base.gd"|' enemy.gd
    }
    branches move_up "enemy bat.tscn bbat 'size = 9.0'"
    leaves bat.tscn 'size = 9.0'
}

test_values_stay_where_the_renamer_gave_the_instance_another_script() {
    enemy_project $'func _process(delta):\n\tscale *= size * delta\n'
    cp enemy.gd friend.gd && echo uid://cgd >friend.gd.uid
    branches 'sed -i s/size/growth/ enemy.gd && sed -i "s/enemy.gd/friend.gd/; s/bgd/cgd/" enemy.tscn' "echo 'size = 9.0' >>hill.tscn"
    leaves hill.tscn 'size = 9.0'
}

test_neither_a_comment_nor_another_class_shows_a_rename() {
    weapon_project 12
    mislead() {
        printf '%s\n' 'class Weapon : ScriptableObject {' '    // [FormerlySerializedAs("power")]' '    public int price;' '}' \
            'class Gem {' '    [FormerlySerializedAs("power")] public int glow;' '}' >Assets/Weapon.cs
    }
    branches mislead 'weapon Axe 30'
    leaves Assets/Axe.asset 'power: 30'
}

test_a_path_follows_the_node_and_not_its_old_place() {
    godot_project
    echo 'extends Node2D' >props/rock.gd
    # nodes NAME TYPE PARENT ID...
    nodes() {
        tscn props/rock.tscn brock '[ext_resource type="Script" path="res://props/rock.gd" id="1"]'
        echo 'script = ExtResource("1")' >>props/rock.tscn
        printf '\n[node name="%s" type="%s" parent="%s" unique_id=%s]\n' Box Area2D . 12 "$@" >>props/rock.tscn
    }
    nodes Moss Sprite2D . 11
    replace_moss() {
        nodes Moss Sprite2D Box 11 Moss Label . 15
        echo "@onready var both = [\$Moss, \$Box/Moss]" >>props/rock.gd
    }
    branches 'nodes Lichen Sprite2D . 11' replace_moss
    leaves props/rock.gd "[\$Moss, \$Box/Lichen]"
}

run_suite
