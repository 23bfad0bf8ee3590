#!/bin/bash
# The library as a program outside the project sees it.
. tests/support/suite.sh

test_the_shared_library_has_a_versioned_name_and_exports_only_the_public_calls() {
    readelf -d "$BUILD/libscenetool.so" >"$OUT"
    has "$OUT" '[libscenetool.so.0]'
    exported=$(nm -D --defined-only "$BUILD/libscenetool.so" | awk '$2 == "T" { print $3 }' | sort)
    declared=$(cat "$ROOT"/lib/include/scenetool/*.h | tr '\n' ' ' | grep -oE 'SCT_API [^(;#]*\(' | grep -oE 'sct_[a-z0-9_]+\($' | tr -d '(' | sort -u)
    is "$exported" "$declared"
    is "$(comm -23 - <(grep -rhoE 'sct_[a-z0-9_]+' "$ROOT"/{cmd,tests,man} | sort -u) <<<"$exported")" "" # each has a user
}

test_the_manuals_example_builds_and_reads_each_engine() {
    sed -n '/^\.Bd -literal$/,/^\.Ed$/p' "$ROOT/man/libscenetool.3" | sed '1d; $d; s/\\e/\\/g' >list.c
    if nm -D "$BUILD/libscenetool.so" | grep -q __asan_; then sanitizers=-fsanitize=address,undefined; fi
    cc -std=c11 -Wall -Werror ${sanitizers:+"$sanitizers"} -I"$ROOT/lib/include" list.c -L"$BUILD" -Wl,-rpath,"$BUILD" -lscenetool -o list
    printf 'Scene: a\nEntities:\n  - Entity: 18446744073709551615\n    TagComponent:\n      Tag: Door' >a
    printf -- '%%YAML 1.1\n%%TAG !u! tag:unity3d.com,2011:\n--- !u!1 &-5\nGameObject:\n  m_Component:\n  - component: {fileID: 6}\n  m_Name: Door\n--- !u!4 &6\nTransform:\n  m_GameObject: {fileID: -5}\n' >b
    printf '[gd_scene format=3]\n[ext_resource type="Script" path="res://door.gd" id="1"]\n[node name="Door" type="Area2D"]\nscript = ExtResource("1")\n' >c
    is "$(./list a && ./list b && ./list c)" $'18446744073709551615 Door: TagComponent\n-5 Door: GameObject Transform\n. Door: Area2D door'
    echo 'broken = [1,' >>c
    expect 1 ./list c
    is "$(cat "$ERR")" 'c:5: array never ends; mend the line, or restore the file from version control'
}

run_suite
