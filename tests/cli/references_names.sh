#!/bin/bash
# References by a name or an ID that lies within a file: binary resources, assemblies, classes, shaders and fields.
# shellcheck disable=SC2119
. tests/support/suite.sh
. tests/support/projects.sh
. tests/support/packs.sh
. tests/support/references.sh

# The project in the working directory has a package that is not on the disk.
unity_clone() {
    project unity
    write Packages/manifest.json '{"dependencies": {"com.example.fancy-fog": "1.0.0"}}'
}

# asset FILE LINE...: with its .meta file.
asset() {
    write "$@" && new_meta "$1"
    [ -e "${1%/*}.meta" ] || [ "${1%/*}" = Assets ] || new_meta "${1%/*}"
}

# binary FILE UID [PATH]
binary() {
    printf %b "$(binary_resource "${@:2}")" >"$1"
}

users() {
    scenetool refs --users "$1" --format json | jq -r '[.references[].from.path] | unique | join(" ")'
}

test_the_uid_of_a_binary_resource_is_known() {
    godot_project && binary rock.res 1
    write main.gd 'const A = preload("uid://b")'
    is "$(found 0)" "" && commit
    echo 'const B = preload("uid://c")' >>main.gd
    is "$(found 1)" "error missing-asset main.gd"
    lfs_pointer >other.res
    is "$(found 0)" "warning missing-asset main.gd"
    rm other.res && git checkout -q . && git rm -q rock.res
    is "$(messages 1 --staged)" "preload names the asset rock.res, which is no longer there"
}

test_a_binary_resource_that_has_moved_or_has_another_uid_is_repaired() {
    scene main.tscn '[ext_resource type="Resource" uid="uid://b" path="res://old.res" id="1"]' \
        '[ext_resource type="Resource" uid="uid://z" path="res://tree.res" id="2"]' "$(node Main '')"
    godot_project && binary rock.res 1 && binary tree.res 2
    is "$(found 0 | uniq -c | xargs)" "2 warning id-mismatch main.tscn"
    expect 0 scenetool fix
    has main.tscn 'uid="uid://b" path="res://rock.res"'
    has main.tscn 'uid="uid://c" path="res://tree.res"'
}

test_a_binary_resource_needs_its_own_uid_and_what_it_uses() {
    godot_project && resource moss.tres && binary rock.res 1 res://moss.tres
    is "$(found 0)" "" && commit
    cp rock.res copy.res && git add -A
    is "$(messages 1 --staged)" "copy.res has the ID uid://b, which is also that of rock.res"
    is "$(found 1)" "error duplicate-asset-id rock.res"
    git rm -qf copy.res moss.tres
    is "$(found 1 --staged)" "error missing-asset rock.res"
    is "$(found 1)" "error missing-asset rock.res"
}

test_a_path_may_go_through_a_folder_that_is_not_there() {
    godot_project && resource a.tres
    write main.gd 'const A = preload("missing/../a.tres")' 'var b = load("res://x/y/../../a.tres")'
    is "$(found 0)" ""
}

test_load_counts_from_the_root_and_preload_from_the_script() {
    godot_project && resource sub/a.tres
    write sub/main.gd 'const A = preload("a.tres")' 'var b = load("sub/a.tres")' 'var c = load("./a.tres")'
    is "$(messages 0)" "load names ./a.tres, which is not there"
}

test_the_hook_sees_what_only_a_model_names() {
    godot_project && touch hut.bin wood.png
    write hut.gltf '{"buffers": [{"uri": "hut.bin"}]}'
    write cart.obj 'mtllib cart.mtl' 'mtllib never_there.mtl' && write cart.mtl 'map_Kd wood.png'
    is "$(found 0)" "" && commit
    git rm -q hut.bin wood.png
    is "$(found 1 --staged | xargs)" "error missing-asset cart.mtl error missing-asset hut.gltf"
    is "$(found 0)" "warning missing-asset hut.gltf"
    git reset -q --hard && git rm -q cart.mtl
    is "$(found 1 --staged)" "error missing-asset cart.obj"
}

test_the_hook_sees_a_class_go_that_a_script_uses() {
    godot_project && write tool.gd 'class_name Tool' && write axe.gd 'extends Tool'
    # shellcheck disable=SC2016
    write other.gd 'extends Node # Tool' 'func f():' '	$Belt/Tool.show()'
    commit && sed -i s/Tool/Gear/ tool.gd && git add -A
    is "$(messages 1 --staged)" "no script declares the class Tool any more; tool.gd did"
    git reset -q --hard && git rm -q tool.gd
    is "$(found 1 --staged)" "error missing-asset axe.gd"
    write gear.gd 'class_name Tool' && git add -A
    is "$(found 0 --staged)" ""
}

test_an_assembly_is_used_by_its_name() {
    unity_clone
    asset Assets/Core/Base.asmdef '{"versionDefines": [{"name": "other"}],' '	"name": "Game.Core"}'
    asset Assets/UI/UI.asmdef '{"name": "Game.UI", "references": ["Unity.TextMeshPro", "Game.Core"]}'
    asset Assets/More/More.asmref '{"reference": "Game.Core"}'
    is "$(users Assets/Core/Base.asmdef)" "Assets/More/More.asmref Assets/UI/UI.asmdef"
    is "$(found 0)" "" && commit
    sed -i s/Game.Core/Game.Base/ Assets/Core/Base.asmdef && git add -A
    is "$(found 1 --staged | xargs)" "error missing-asset Assets/More/More.asmref error missing-asset Assets/UI/UI.asmdef"
    git reset -q --hard && sed -i s/Game.UI/Game.Core/ Assets/UI/UI.asmdef
    is "$(messages 1)" "Assets/UI/UI.asmdef has the assembly name Game.Core, which is also that of Assets/Core/Base.asmdef"
}

test_an_assembly_may_move_into_a_package() {
    unity_clone && echo Library >.gitignore
    asset Assets/Fog/Fog.asmdef '{"name": "Fog"}' && asset Assets/Game.asmdef '{"name": "Game", "references": ["Fog"]}'
    commit && mkdir -p Library/PackageCache && mv Assets/Fog Library/PackageCache/ && rm Assets/Fog.meta && git add -A
    is "$(found 0 --staged)" ""
}

test_a_script_uses_the_types_that_it_names_and_its_assembly() {
    unity_clone
    asset Assets/Code/Game.asmdef '{"name": "Game"}' && asset Assets/Code/Units.cs 'enum Metres {}'
    asset Assets/Code/Map.cs 'class Map { Metres size; Gizmo g; /* Unused */ string s = "Unused"; }'
    asset Assets/Editor/Gizmo.cs 'class Gizmo { Map map; }' && asset Assets/Unused.cs 'class Unused {}'
    expect 0 scenetool refs --uses Assets/Code/Map.cs --format json
    is "$(json '[.references[].to.path] | sort | join(" ")')" "Assets/Code/Game.asmdef Assets/Code/Units.cs"
    is "$(users Assets/Code/Map.cs)" Assets/Editor/Gizmo.cs
}

test_a_shader_is_used_by_its_name() {
    game unity && cd game
    asset Assets/Glow.cs 'class Glow { const string Name = "Hidden/Soft Glow"; object a = Shader.Find("Wet"); Dry d; }'
    asset Assets/A.shader 'Shader "Hidden/Soft Glow" { UsePass "Base/Lit/SHADOW" FallBack "Plain" }'
    for name in B:Base/Lit C:Plain D:Wet E:Dry; do asset "Assets/${name%:*}.shader" "Shader \"${name#*:}\" {}"; done
    is "$(unused)" "Assets/Art/Spare.png Assets/E.shader Assets/Test.unity"
}

test_the_hook_sees_what_only_a_shader_includes() {
    unity_clone && asset Assets/Fog.cginc '' && asset Assets/Old.cginc ''
    asset Assets/A.shader '#include "UnityCG.cginc"' '#include "Fog.cginc"' '/*' '#include "Old.cginc"' '*/'
    is "$(found 0)" "" && commit
    git rm -q Assets/{Fog,Old}.cginc*
    is "$(messages 1 --staged)" "#include names the asset Assets/Fog.cginc, which is no longer there"
}

test_a_url_in_a_ui_file_must_lead_somewhere() {
    unity_clone && asset Assets/UI/Logo.png ''
    asset Assets/UI/A.uss ".a { b: url(\"project://database/Assets/Moved.png?fileID=2800000&guid=$(guid Assets/UI/Logo.png)#L\"); }" \
        '/* url(Old.png) */ @import url("unity-theme://default");' '.c { d: url(/Packages/com.example.fancy-fog/a.png); }' \
        '.e { f: url("Gone.png"); }'
    asset Assets/UI/A.uxml '<!-- <Style src="Old.uss" /> --> <Style src="A.uss" />' '<Template src="/Assets/B.uxml" />'
    is "$(messages 0)" "url names Gone.png, which is not there
url names Assets/B.uxml, which is not there"
    commit && git rm -q Assets/UI/Logo.png*
    is "$(found 1 --staged)" "error missing-asset Assets/UI/A.uss"
}

test_history_tells_a_deleted_asset_from_one_of_a_package() {
    unity_clone && commit && rm Assets/Coin.cs*
    is "$(messages 0)" "Coin (MonoBehaviour): m_Script names the script Assets/Coin.cs, which was deleted"
    commit
    is "$(found 0)" "warning missing-asset Assets/Coin.prefab"
    git reset -q --hard HEAD^ && mkdir 'Assets/Fancy Fog' && mv Assets/Coin.cs* 'Assets/Fancy Fog' && commit
    rm -r 'Assets/Fancy Fog' && commit
    is "$(found 0)" ""
    rm Assets/Coin.prefab* && commit
    has <(found 1) "error missing-asset Assets/Level.unity"
    rm -rf .git
    has <(found 0) "warning missing-asset Assets/Level.unity"
}

UNITY_HEAD=$'%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:'

# clip NAME PATH...
clip() {
    asset "Assets/$1.anim" "$UNITY_HEAD" '--- !u!74 &7400000' AnimationClip: '  m_FloatCurves:'
    printf '  - path: %s\n' "${@:2}" >>"Assets/$1.anim"
}

# animated NAME CHILD CONTROLLER: a prefab with one child.
animated() {
    asset "Assets/$1.prefab" "$UNITY_HEAD" '--- !u!1 &1' GameObject: '  m_Component: [{component: {fileID: 2}}, {component: {fileID: 3}}]' \
        "  m_Name: $1" '--- !u!4 &2' Transform: '  m_GameObject: {fileID: 1}' '  m_Children: [{fileID: 5}]' \
        '--- !u!95 &3' Animator: '  m_GameObject: {fileID: 1}' "  m_Controller: {fileID: 9100000, guid: $(guid "Assets/$3")}" \
        '--- !u!1 &4' GameObject: '  m_Component: [{component: {fileID: 5}}]' "  m_Name: $2" \
        '--- !u!4 &5' Transform: '  m_GameObject: {fileID: 4}' '  m_Father: {fileID: 2}'
}

test_a_path_of_a_clip_must_lead_to_an_object_of_some_user() {
    unity_clone && clip Open Lid Latch && clip Shut Lid
    open="{fileID: 7400000, guid: $(guid Assets/Open.anim)}"
    asset Assets/Box.controller "$UNITY_HEAD" '--- !u!1102 &1' AnimatorState: "  m_Motion: $open"
    animated Box Lid Box.controller
    is "$(messages 0)" "Box (Animator): Assets/Open.anim:7 has the path Latch, which leads to no GameObject"
    animated Gate Latch Box.controller
    is "$(found 0)" ""
    rm Assets/Gate.prefab*
    asset Assets/Calm.overrideController "$UNITY_HEAD" '--- !u!221 &22100000' AnimatorOverrideController: \
        "  m_Controller: {fileID: 9100000, guid: $(guid Assets/Box.controller)}" '  m_Clips:' "  - m_OriginalClip: $open" \
        "    m_OverrideClip: {fileID: 7400000, guid: $(guid Assets/Shut.anim)}"
    animated Box Lid Calm.overrideController
    is "$(found 0)" ""
}

# coin ATTRIBUTE FIELD: the script of the sample's coin, with its ID under that name.
coin() {
    write Assets/Coin.cs 'class Coin : MonoBehaviour {' "$1" "public string $2;" "void Take() { Save($2); }" '}'
    git add -A
}

test_a_renamed_field_loses_its_values_unless_it_gives_its_former_name() {
    project unity && commit && coin '' id && commit
    coin '' key
    is "$(found 0 --staged)" "warning renamed-field Assets/Coin.cs"
    has "$OUT" "rename-field Coin id key"
    is "$(found 0)" ""
    coin '[FormerlySerializedAs("id")]' key
    is "$(found 0 --staged)" ""
    coin '' key && expect 0 scenetool rename-field Coin id key
    is "$(found 0 --base HEAD)" ""
}

test_a_renamed_export_loses_its_value() {
    scripted main.gd 'speed = 5' && godot_project
    write main.gd 'extends Node2D' '@export var speed = 1' 'var rest = 0' 'func f():' '	print(speed)' '	return rest'
    commit && sed -i 's/speed/pace/; s/rest/idle/' main.gd && git add -A
    is "$(messages 0 --staged)" "speed is now pace, so the values that are saved under the old name are lost: in main.tscn"
}

test_a_save_id_is_found_under_its_former_name() {
    project unity && commit && coin '[FormerlySerializedAs("id")]' key
    echo 'id-fields: [{script: Coin, field: key}]' >.scenetool.yaml
    is "$(found 0)" ""
    sed -i 's/^  id: $/  id: gold/' Assets/Coin.prefab
    coins 1 2 >Assets/Two.unity && new_meta Assets/Two.unity
    is "$(found 1)" "error duplicate-save-id Assets/Two.unity"
    expect 0 scenetool fix
    has Assets/Two.unity 'propertyPath: key'
    healthy
}

test_a_former_name_is_read_however_it_is_written() {
    project unity && commit && coin '' id && commit
    for attribute in '[FormerlySerializedAsAttribute( oldName: @"id" )] // was id; now key' \
        '[FormerlySerializedAs("x"), FormerlySerializedAs("id"), Tooltip("a; b")] [Range(0, 1)]'; do
        coin "$attribute" $'\tkey=""'
        is "$(found 0 --staged)" ""
    done
    coin '// [FormerlySerializedAs("id")]' key
    is "$(found 0 --staged)" "warning renamed-field Assets/Coin.cs"
}

test_the_hook_sees_the_users_of_a_subclass() {
    scripted main.gd 'speed = 5' '[connection signal="ready" from="." to="." method="go"]' && godot_project
    write main.gd 'extends "a b/walker.gd"' && write 'a b/walker.gd' 'extends Mover'
    write mover.gd 'class_name Mover extends Node2D' '@export var speed = 1' 'func go():' '	print(speed)'
    commit && sed -i 's/speed/pace/; s/go/run/' mover.gd && git add -A
    is "$(found 0 --staged | xargs)" "warning missing-method main.tscn warning renamed-field mover.gd"
}

test_a_renamed_field_of_a_base_class_loses_its_values() {
    project unity && write Assets/Coin.cs 'class Coin : Game.Item<int> {}'
    asset Assets/Item.cs 'class Item<T> : MonoBehaviour {' 'public string id;' 'void Take() { Save(id); }' '}'
    commit && sed -i 's/\bid\b/key/' Assets/Item.cs && git add -A
    is "$(found 0 --staged)" "warning renamed-field Assets/Item.cs"
}

test_the_hook_sees_who_plays_an_edited_clip() {
    unity_clone && clip Open Lid && clip Shut Latch
    asset Assets/Box.controller "$UNITY_HEAD" '--- !u!1102 &1' AnimatorState: \
        "  m_Motion: {fileID: 7400000, guid: $(guid Assets/Open.anim)}"
    animated Box Lid Box.controller && commit
    clip Open Lid Hinge && git add -A
    is "$(found 0 --staged)" "warning node-path Assets/Box.prefab"
    git reset -q --hard && sed -i "s/$(guid Assets/Open.anim)/$(guid Assets/Shut.anim)/" Assets/Box.controller && git add -A
    is "$(found 0 --staged)" "warning node-path Assets/Box.prefab"
}

test_the_hook_sees_who_plays_an_edited_godot_animation() {
    write open.tres '[gd_resource type="Animation" format=3]' '[resource]' 'tracks/0/path = NodePath("Lid:position")'
    write all.tres '[gd_resource type="AnimationLibrary" format=3]' "$(uses open.tres)" '[resource]' '_data = {"open": ExtResource("open")}'
    scene main.tscn "$(uses all.tres)" "$(node Main '')" "$(node Lid .)" "$(node Player . AnimationPlayer)" 'libraries = {"": ExtResource("all")}'
    godot_project && commit && sed -i s/Lid/Hinge/ open.tres && git add -A
    is "$(found 0 --staged)" "warning node-path main.tscn"
}

test_a_lost_class_is_seen_after_an_operator() {
    godot_project && write tool.gd 'class_name Tool' && write axe.gd 'var share = 1 / Tool.COUNT'
    commit && git rm -q tool.gd
    is "$(found 1 --staged)" "error missing-asset axe.gd"
}

test_a_folder_may_have_moved_into_a_package_that_is_not_on_the_disk() {
    unity_clone && mkdir Assets/Vendor && mv Assets/Coin.prefab* Assets/Vendor && new_meta Assets/Vendor && commit
    git rm -rq Assets/Vendor*
    expect 1 scenetool check --base HEAD
    write Packages/manifest.json '{"dependencies": {"com.example.money": "1.0.0"}}'
    has <(found 0 --base HEAD) "warning missing-asset Assets/Level.unity"
    mkdir -p Library/PackageCache && git add Packages
    expect 1 scenetool check --staged
    rm -r Library && commit
    has <(messages 0) "Assets/Vendor/Coin.prefab, which was deleted"
}

test_a_streamed_copy_of_an_assembly_is_not_compiled() {
    unity_clone && asset Assets/A.asmdef '{"name": "A"}' && asset Assets/StreamingAssets/A.asmdef '{"name": "A"}'
    is "$(found 0)" ""
}

test_a_binary_resource_that_cannot_be_read_may_use_anything() {
    scene main.tscn "$(uses rock.phymat)" "$(node Main '')" && godot_project && resource moss.tres && touch spare.png
    binary rock.phymat 1 res://moss.tres && write main.gd 'const A = preload("uid://b")'
    is "$(found 0)" "" && is "$(unused)" "main.gd spare.png" && commit
    truncate -s 100 rock.phymat && git add -A
    is "$(found 1 --staged)" "error syntax rock.phymat"
    is "$(unused)" ""
    scripted main.gd && lfs_pointer >rock.phymat
    is "$(unused)" ""
    scene main.tscn "$(uses hut.glb)" "$(node Main '')" && lfs_pointer >hut.glb
    is "$(unused)" "main.gd moss.tres rock.phymat"
}

test_the_paths_of_a_model_are_json() {
    scene main.tscn "$(uses hut.gltf)" "$(node Main '')" && godot_project && mkdir art && touch art/{é,b,Wood}.png
    write hut.gltf '{"images": [{"uri": "art\/\u00e9.png"}, {"uri": "art\\b.png"}, {"uri": "art/wood.png"}],' '"extras": {"uri": "about"}}'
    is "$(found 0)" "warning path-case hut.gltf"
    is "$(unused)" ""
}

test_a_url_is_read_however_it_is_written() {
    unity_clone && for file in a.png 'R&D.png' {B,C,D}.uss; do asset "Assets/$file" ''; done
    asset Assets/A.uss '@import "B.uss";' '.a { b: url( a.png ); c: url("R&D.png"); }'
    asset Assets/A.uxml '<Style' $'\tsrc="C.uss" /> <Style src = "D.uss" /> <Image src="R&amp;D.png" />' \
        '<Label text="see url(here) or &lt;img src=x.png&gt;" /> <Film src="intro" />'
    is "$(found 0)" "" && commit
    is "$(users 'Assets/R&D.png')" "Assets/A.uss Assets/A.uxml"
    git rm -q Assets/{B,C,D}.uss*
    is "$(messages 1 --staged | grep -o '[A-Z].uss' | xargs)" "B.uss C.uss D.uss"
}

test_what_unity_finds_by_a_computed_or_a_known_name_is_not_listed() {
    game unity && cd game
    asset Assets/Names.cs $'// Old line ends\rclass Names { const string Wet = "Wet"; }'
    # shellcheck disable=SC2016
    asset Assets/Glow.cs 'class Glow { object a = Shader.Find("Hidden/" + k), b = Shader.Find($"FX/Glow{k}"); }'
    for name in A:Wet B:Hidden/Soft/Blur C:FX/Glow2 D:Base/Lit; do asset "Assets/${name%:*}.shader" "Shader \"${name#*:}\" {}"; done
    for file in google-services.json Default.ruleset Art/Door@2x.png 'TextMesh Pro/Shaders/A.shader'; do asset "Assets/$file" ''; done
    new_meta Assets/Ignored.a
    is "$(unused)" "Assets/Art/Spare.png Assets/D.shader Assets/Test.unity"
}

run_suite
