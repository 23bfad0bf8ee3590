#!/bin/bash
# One object's history in a scene of 300 objects, of which each of 3,000 commits moves one.
. tests/support/bench.sh

# trace FILE ID AWK: the program defines header() and object(i, x).
trace() {
    git init -q -b main "$WORK/$1" && cd "$WORK/$1"
    awk -v file="$1" "$3"' BEGIN {
        for (commit = 0; commit < 3000; commit++) {
            xs[1 + commit * 7 % 300] = commit
            printf "commit refs/heads/main\ncommitter bench <bench@example.com> %d +0000\ndata <<END\nMove\nEND\n", 1700000000 + commit
            printf "M 100644 inline %s\ndata <<END\n%s\n", file, header()
            for (i = 1; i <= 300; i++) object(i, xs[i])
            print "END"
        }
    }' | git fast-import --quiet
    git reset -q --hard && git repack -adfq
    versus 3 "log of $1, 3,000 commits" "git log -p" 1 scenetool log "$1" --id "$2" -- git log -p "$1"
}

trace Level.unity 2 '
function header() { return "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:" }
function object(i, x) {
    printf "--- !u!1 &%d\nGameObject:\n  m_Component:\n  - component: {fileID: %d}\n  m_Layer: 0\n  m_Name: Crate %d\n", 2 * i, 2 * i + 1, i
    printf "--- !u!4 &%d\nTransform:\n  m_GameObject: {fileID: %d}\n  m_LocalRotation: {x: 0, y: 0, z: 0, w: 1}\n", 2 * i + 1, 2 * i
    printf "  m_LocalPosition: {x: %d, y: 0, z: 0}\n  m_LocalScale: {x: 1, y: 1, z: 1}\n  m_Children: []\n  m_Father: {fileID: 0}\n", x
}'

trace level.tscn Crate1 '
function header() { return "[gd_scene format=3]\n\n[node name=\"Level\" type=\"Node2D\"]" }
function object(i, x) {
    printf "\n[node name=\"Crate%d\" type=\"Sprite2D\" parent=\".\"]\nposition = Vector2(%d, 0)\nscale = Vector2(2, 2)\n", i, x
}'
