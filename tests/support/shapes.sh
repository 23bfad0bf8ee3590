# shellcheck shell=bash
# Scenes of any size, in shapes that make a careless tool quadratic. Each function takes a count and prints
# a scene. Most have the words `First` and `Last` far apart, for two sides to edit.

# shellcheck disable=SC2034
SHAPES=(unity_children unity_chain unity_overrides unity_tiles unity_clip godot_children godot_tiles godot_long_line hazel_one_id
    hazel_all_changed)

UNITY_AWK='
function name(i) { return i == 1 ? "First" : i == n ? "Last" : "Crate " i }
function object(i, parent) {
    printf "--- !u!1 &%d\nGameObject:\n  m_Component:\n  - component: {fileID: %d}\n  m_Name: %s\n", 2 * i, 2 * i + 1, name(i)
    printf "--- !u!4 &%d\nTransform:\n  m_GameObject: {fileID: %d}\n  m_LocalPosition: {x: 0, y: 0, z: 0}\n", 2 * i + 1, 2 * i
    printf "  m_Father: {fileID: %d}\n  m_Children:", parent ? 2 * parent + 1 : 0
}
function child(i) { printf "\n  - {fileID: %d}", 2 * i + 1 }
BEGIN { print "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:" }'

HAZEL_AWK='
function entity(i, id) {
    printf "  - Entity: %s\n    TagComponent:\n      Tag: %s\n", id, i == 1 ? "First" : i == n ? "Last" : "Crate " i
    printf "    TransformComponent:\n      Translation: [%d, 0, 0]\n      Rotation: [0, 0, 0]\n      Scale: [1, 1, 1]\n", i
}
BEGIN { print "Scene: Untitled\nEntities:" }'

unity_children() {
    awk -v n="$1" "$UNITY_AWK"' BEGIN {
        object(1, 0); for (i = 2; i <= n; i++) child(i); print ""
        for (i = 2; i <= n; i++) { object(i, 1); print " []" } }'
}

unity_chain() {
    awk -v n="$1" "$UNITY_AWK"' BEGIN { for (i = 1; i <= n; i++) { object(i, i - 1); if (i < n) child(i + 1); print i < n ? "" : " []" } }'
}

unity_overrides() {
    awk -v n="$1" -v guid=4a7c1db9eabe2c2c8c5d5a559bb6bdd9 "$UNITY_AWK"' BEGIN {
        print "--- !u!1001 &1\nPrefabInstance:\n  m_Modification:\n    m_TransformParent: {fileID: 0}\n    m_Modifications:"
        for (i = 1; i <= n; i++)
            printf "    - target: {fileID: 100, guid: %s, type: 3}\n      propertyPath: field%d\n      value: %s\n      objectReference: {fileID: 0}\n", guid, i, name(i)
        printf "  m_SourcePrefab: {fileID: 100100000, guid: %s, type: 3}\n", guid }'
}

unity_tiles() {
    awk -v n="$1" "$UNITY_AWK"' BEGIN {
        print "--- !u!1 &1\nGameObject:\n  m_Component:\n  - component: {fileID: 2}\n  m_Name: Map\n--- !u!1839735485 &2\nTilemap:"
        print "  m_GameObject: {fileID: 1}\n  m_Tiles:"
        for (i = 1; i <= n; i++)
            printf "  - first: {x: %d, y: %d, z: 0}\n    second:\n      m_TileIndex: 0\n      m_AllTileFlags: %s\n", i % 1000, i / 1000, i == 1 || i == n ? name(i) : 1
        printf "  m_TileAssetArray:\n  - m_RefCount: %d\n    m_Data: {fileID: 0}\n", n }'
}

# The count is of keyframes, a hundred to a curve.
unity_clip() {
    awk -v n="$1" "$UNITY_AWK"' BEGIN {
        print "--- !u!74 &7400000\nAnimationClip:\n  m_Name: Dance\n  m_FloatCurves:"
        for (i = 1; i <= n; i++) {
            if (i % 100 == 1) print "  - curve:\n      serializedVersion: 2\n      m_Curve:"
            printf "      - serializedVersion: 3\n        time: %.7g\n        value: %s\n", (i - 1) % 100 / 30, i == 1 || i == n ? name(i) : sin(i)
            printf "        inSlope: %.7g\n        outSlope: %.7g\n        tangentMode: 0\n        weightedMode: 0\n", cos(i), cos(i)
            if (i % 100 == 0 || i == n) printf "    attribute: m_LocalPosition.x\n    path: Bone%d\n    classID: 4\n    script: {fileID: 0}\n", (i - 1) / 100
        }
        print "  m_SampleRate: 30" }'
}

godot_children() {
    awk -v n="$1" 'BEGIN {
        print "[gd_scene format=3]\n\n[node name=\"Root\" type=\"Node2D\"]"
        for (i = 1; i <= n; i++)
            printf "\n[node name=\"Crate%d\" type=\"Node2D\" parent=\".\"]\nnote = \"%s\"\n", i, i == 1 ? "First" : i == n ? "Last" : "Crate" }'
}

godot_tiles() {
    awk -v n="$1" 'BEGIN {
        print "[gd_scene format=2]\n\n[node name=\"Map\" type=\"TileMap\"]\nformat = 1"
        printf "tile_data = PoolIntArray( 0, 0, 0"
        for (i = 1; i < n; i++) printf ", %d, %d, 0", i, i % 7
        print " )" }'
}

# One line of 50 bytes for each of the count.
godot_long_line() {
    awk -v n="$1" 'BEGIN {
        printf "[gd_scene format=3]\n\n[node name=\"Shore\" type=\"Line2D\"]\na = \"First\"\npoints = PackedVector2Array(0, 0"
        for (i = 1; i < 2 * n; i++) printf ", %.9f, %.9f", i % 7, i % 5
        print ")\nb = \"Last\"" }'
}

hazel_one_id() {
    awk -v n="$1" "$HAZEL_AWK"' BEGIN { for (i = 1; i <= n; i++) entity(i, "12837192831273") }'
}

# The sides change every entity: see make_sides.
hazel_all_changed() {
    awk -v n="$1" "$HAZEL_AWK"' BEGIN { for (i = 1; i <= n; i++) entity(i, "1000000" i) }'
}

# make_sides SHAPE COUNT: writes base, ours, theirs and wanted, each with the engine's extension, which it prints.
make_sides() {
    local kind=${1%%_*} ours=s/First/Mine/ theirs=s/Last/Yours/
    kind=${kind/godot/tscn}
    [ "$1" != hazel_all_changed ] || ours='s/Rotation: \[0/Rotation: [1/' theirs='s/Scale: \[1/Scale: [2/'
    [ "$1" != godot_tiles ] || ours='s/( 0, 0/( 0, 5/' theirs='s/, 0 )$/, 5 )/'
    "$1" "$2" >"base.$kind"
    sed "$ours" "base.$kind" >"ours.$kind"
    sed "$theirs" "base.$kind" >"theirs.$kind"
    sed "$theirs" "ours.$kind" >"wanted.$kind"
    echo "$kind"
}

# multiplying LEVELS COPIES: Godot scenes, of which each places the one below that many times. The top is 0.tscn.
multiplying() {
    echo config_version=5 >project.godot
    printf '[gd_scene format=3]\n\n[node name="Leaf" type="Node2D"]\n' >"$1.tscn"
    for ((level = 0; level < $1; level++)); do
        printf '[gd_scene format=3]\n\n[ext_resource type="PackedScene" path="res://%d.tscn" id="1"]\n\n[node name="Root" type="Node2D"]\n' $((level + 1)) >$level.tscn
        for ((copy = 0; copy < $2; copy++)); do
            printf '\n[node name="Copy%d" parent="." instance=ExtResource("1")]\n' $copy >>$level.tscn
        done
    done
}
