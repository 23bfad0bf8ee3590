#!/bin/bash
# How set, add and resolve spell what a person types.
. tests/support/suite.sh
. tests/support/projects.sh

# godot VERSION LINE...: a scene of one node, whose script is whatever stats.gd holds.
godot() {
    FILE=main.tscn
    echo "config_version=$(($1 + 1))" >project.godot
    touch stats.gd
    printf '[gd_scene format=%s]\n\n[ext_resource path="res://stats.gd" type="Script" id=1]\n\n' $(($1 - 1)) >"$FILE"
    printf '%s\n' '[node name="Main" type="Sprite3D"]' 'script = ExtResource(1)' "${@:2}" >>"$FILE"
}

# unity LINE...: the same with a MonoBehaviour.
unity() {
    FILE=a.prefab
    printf '%s\n' '%YAML 1.1' '%TAG !u! tag:unity3d.com,2011:' '--- !u!1 &1' GameObject: '  m_Component:' \
        '  - component: {fileID: 2}' '  m_Name: A' '--- !u!114 &2' MonoBehaviour: '  m_GameObject: {fileID: 1}' >"$FILE"
    printf '  %s\n' "$@" >>"$FILE"
}

hazel() {
    FILE=a.hazel
    printf '%s\n' 'Scene: A' Entities: '  - Entity: 1' '    Stats:' >"$FILE"
    printf '      %s\n' "$@" >>"$FILE"
}

# writes LINES COMMAND ARGUMENT...: the command adds those lines to the file, which is then put back.
writes() {
    cp "$FILE" ../before
    expect 0 scenetool "$2" "$FILE" --all "${@:3}"
    is "$(diff ../before "$FILE" | sed -n 's/^> *//p')" "$1"
    cp ../before "$FILE"
}

# refuses WORDS ARGUMENT...
refuses() {
    cp "$FILE" ../before
    expect 2 scenetool set "$FILE" --all "${@:2}"
    has "$ERR" "$1"
    same ../before "$FILE"
}

test_godot_words_are_quoted_and_numbers_reformatted() {
    godot 3 'tags = [ "a" ]' 'points = PoolVector2Array( 1, 2 )' 'at = Vector2( 1, 2 )'
    writes 'tags = [ "red", "light blue", 0.5, 1, "Wave(1)" ]' set 'Node.tags=[red, light blue, .5, +1, Wave(1)]'
    writes 'points = PoolVector2Array( 0.5, 2, 3, 4 )' set 'Node.points=[[.5, 2], Vector2(3, 4)]'
    writes 'at = Vector2( 1, 5 )' set 'Node.at={y: 5}'
    writes $'x = {\n"a": [ "b" ]\n}' set 'Node.x={a: [b]}' --force
    writes 'x = PoolStringArray( "a" )' set 'Node.x=PackedStringArray("a")' --force
    for text in 'Boss (hard)' 'Wave(1)' 10px 1.2.3 'a, b'; do writes "x = \"$text\"" set "Node.x=$text" --force; done
    writes '"é" = 0.5' set Node.é=.5 --force
    refuses 'has no Vector2i' 'Node.x=Vector2i(1, 2)' --force
    refuses 'list or dictionary is incomplete' 'Node.x=[1, 2' --force
    refuses 'constructor is incomplete' 'Node.x=Vector2(1)' --force
    refuses '2 numbers for each item' Node.points=1,2,3
    refuses 'takes a number' Node.at.x=abc --force
    refuses 'may not have that class' 'Node.x=Object(Foo,)' --force
    refuses 'not valid UTF-8' $'Node.x=\xe9' --force
}

test_a_godot_value_has_the_type_of_its_property() {
    godot 4 'ids = Array[int]([1])' 'cell = Vector2i(1, 2)' 'bytes = PackedByteArray("AQ==")' 'state = &"idle"'
    printf '@export var %s\n' 'label: String' 'speed: float' 'tint: Color = Color.RED' 'names: Array[String] = []' \
        'aim := Vector2(.5, 0)' 'target: Node3D' >stats.gd
    writes 'label = "12"' set stats.label=12
    writes 'speed = 2.0' set stats.speed=2
    writes 'tint = Color(1, 0, 0, 1)' set stats.tint=1,0,0,1
    writes 'names = Array[String](["a", "1"])' set 'stats.names=[a, 1]'
    writes 'aim = Vector2(0.5, 3)' set stats.aim.y=3
    writes 'ids = Array[int]([2, 3])' set Node.ids=2,3
    writes 'state = &"run"' set Node.state=run
    writes 'rotation = Vector3(1, 2, 3)' set Node3D.rotation=1,2,3 --force
    writes 'editor_description = "1,2"' set Node.editor_description=1,2 --force
    refuses 'type is not known' Node.x=1,2,3 --force
    refuses 'takes a whole number' 'Node.ids=[a]'
    refuses 'too large' Node.cell.x=3000000000
    refuses 'from 0 to 255' 'Node.bytes=[256]'
    refuses 'base 64' Node.bytes.0=abc
    refuses 'takes a resource' Node.texture=hello
    refuses 'its first value in the editor' 'stats.target=NodePath(".")'
}

test_a_godot_resource_is_named_by_its_own_class() {
    godot 4
    touch a.png
    printf '[gd_resource type="Curve" format=3]\n\n[resource]\n' >a.tres
    expect 0 scenetool set main.tscn --all --force Node.texture=res://a.png 'Node.x=Resource("res://a.tres")'
    has main.tscn '[ext_resource type="Texture2D" path="res://a.png"'
    has main.tscn '[ext_resource type="Curve" path="res://a.tres"'
    refuses 'the property takes a Texture2D' Node.texture=res://main.tscn
    refuses 'has no file' 'Node.y=Resource("res://b.tres")' --force
}

test_godot_text_reads_back_whatever_ends_the_lines() {
    local text
    for ending in '' '\r'; do
        for text in $'a\nb' $'a\r\nb' 'C:\users "x"' $'x\n<<<<<<< a\n=======\n>>>>>>> b\nc'; do
            godot 4 'old = ""'
            sed -i "s/\$/$ending/" main.tscn
            expect 0 scenetool set main.tscn --all --force "Node.old=$text" "Node.new=$text"
            for field in old new; do
                expect 0 scenetool get main.tscn Node.$field --format json
                is "$(json '.fields[0].value')" "$text"
            done
        done
    done
}

test_a_description_keeps_its_quotes() {
    godot 4
    writes $'a = "12"\nb = ["x, y", "1", 2, Vector2(1, 2)]\nc = Vector2(1, 2)' \
        add '{Node: {a: "12", b: ["x, y", "1", 2, Vector2(1, 2)], c: "Vector2(1, 2)"}}' --force
    unity 'x: 1'
    writes $'a: Hello, world\nb: 1, 2' add '{MonoBehaviour: {a: "Hello, world", b: "1, 2"}}'
}

test_a_new_yaml_field_is_text_unless_it_is_a_vector_or_in_brackets() {
    unity 'x: 1'
    for text in 'Boss (hard)' 'Wave(1)' 'Hello, world'; do writes "y: $text" set "MonoBehaviour.y=$text" --force; done
    writes 'y: {x: 1, y: 2, z: 3}' set MonoBehaviour.y=1,2,3 --force
    writes 'y: {r: 1, g: 0, b: 0, a: 1}' set 'MonoBehaviour.y=Color(1, 0, 0, 1)' --force
    writes "'a: b': 1" set 'MonoBehaviour.a: b=1' --force
    refuses 'type is not known' MonoBehaviour.y=1,0,0,1 --force
    hazel 'X: 1'
    writes 'Y: Boss (hard)' set 'Stats.Y=Boss (hard)' --force
    writes 'Y: [1, 2]' set Stats.Y=1,2 --force
    writes 'Y: "a\u2028b\x85"' set $'Stats.Y=a\xe2\x80\xa8b\xc2\x85' --force
}

test_a_small_or_a_spelled_change_is_not_dropped() {
    unity 'version: 1.1' 'build: 1.10' 'steps: [0.000001, 1]' 'at: {x: 1, y: 2}' 'latitude: 51.50073509'
    writes 'latitude: 51.50073511' set MonoBehaviour.latitude=51.50073511
    writes 'version: 1.10' set MonoBehaviour.version=1.10 --force
    writes 'version: 2.5' set MonoBehaviour.version=2.50
    writes 'build: 1.20' set MonoBehaviour.build=1.20
    writes 'steps: [0.00001, 1]' set 'MonoBehaviour.steps=[0.00001, 1]'
    refuses 'takes a number' MonoBehaviour.at.x=abc --force
}

test_only_the_axes_of_a_vector_are_compared_loosely() {
    godot 4 'rate = 0.000001' 'gain = 0.100000001' 'version = "1.10"' 'at = Vector2(0.000001, 1)'
    for condition in 'rate != 0.00001' 'rate > 0' 'gain == 0.1' 'version != 1.1' 'at.x == 0' 'at == 0,1'; do
        expect 0 scenetool query main.tscn --where "Node.$condition"
    done
    printf '[node name="B" type="Node" parent="."]\nrate = 0.00001\n' >>main.tscn
    is "$(scenetool get main.tscn Node.rate)" '(mixed)'
}

# conflict SED SED: a merge of the two edits of the file, stopped in git.
conflict() {
    commit && git switch -qc other && sed -i "$2" "$FILE" && commit
    git switch -q main && sed -i "$1" "$FILE" && commit
    expect 1 git merge other
}

test_a_value_for_a_godot_conflict_is_formatted_or_refused() {
    godot 3 'at = Vector2( 0, 0 )' 'tag = "a"'
    conflict 's/0, 0/1, 1/; s/"a"/"b"/' 's/0, 0/2, 2/; s/"a"/"c"/'
    for value in abc 'Vector2(1, 2,, 3)' 'Vector3(1, 2, 3)' $'Vector2(1, 2)\nx = 1'; do
        expect 2 scenetool resolve --set "1=$value"
        has "$ERR" 'at cannot have that value'
    done
    expect 0 scenetool resolve --set 1=.5,3 --set '2=&"d"'
    is "$(tail -n 2 main.tscn)" $'at = Vector2( 0.5, 3 )\ntag = "d"'
}

test_a_value_for_a_unity_conflict_is_formatted_or_refused() {
    unity 'at: {x: 0, y: 0}' 'label: a'
    conflict 's/x: 0/x: 1/; s/label: a/label: b/' 's/x: 0/x: 2/; s/label: a/label: c/'
    expect 2 scenetool resolve --set '1=3, z: 4'
    has "$ERR" 'cannot have that value'
    expect 0 scenetool resolve --set '1={x: 3, y: 0}' --set $'2=é\x01\n  other: 1'
    is "$(tail -n 2 a.prefab)" $'  at: {x: 3, y: 0}\n  label: "\\xE9\\x01\\n  other: 1"'
}

test_the_name_of_a_new_entity_must_be_utf8() {
    posix_only
    cp "$TESTDATA/hazel/lantern/Assets/Scenes/Bay.hazel" .
    expect 2 scenetool dup Bay.hazel --name Fox --as $'Caf\xe9'
    has "$ERR" "not valid UTF-8"
    expect 2 scenetool add Bay.hazel '{}' --as $'Caf\xe9'
    same Bay.hazel "$TESTDATA/hazel/lantern/Assets/Scenes/Bay.hazel"
}

run_suite
