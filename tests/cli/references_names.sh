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

run_suite
