#!/bin/bash
# Every real file is read, and Hazel's are fixed.
. tests/support/suite.sh

# documents FOLDER: the text files there that are an engine's, told by grep and not by the product.
documents() {
    grep -rlIE '^(%TAG !u!|\[gd_(scene|resource)|.?.?.?fileFormatVersion: |\[remap\]|config_version=| *- Entity: )' "$1" | sort
}

# The damaged ones are those with markers, where the line is the first marker's, and two with a line out of place.
reads_all_of() {
    documents "$CORPUS/$1" >files
    expect 0 "$BUILD/tests/corpus/read_all" "${@:2}" <files
    xargs -d '\n' grep -Hnm1 -E '^(<{7}|={7}|>{7})( |.?$)' <files | cut -d: -f1,2 | sed 's/$/: conflict-markers/' >marked
    grep -E '(9713d48f-ExampleScene-a953/theirs|9f7e8044-ExampleScene-db49/ours)' files | sed 's/$/:50: syntax/' >>marked
    is "$(sed '$d' "$OUT" | sort)" "$(sort marked)"
    is "$(tail -n 1 "$OUT")" "$(($(wc -l <files) - $(wc -l <marked))) read"
}

test_every_file_of_the_projects_round_trips_and_agrees_with_libyaml() {
    reads_all_of projects --oracle
}

test_every_merge_input_round_trips() {
    reads_all_of merges
}

test_fix_gives_every_hazel_scene_distinct_ids_and_leaves_the_healthy_alone() {
    cp -r "$CORPUS/projects/hazel" projects
    cp -r "$CORPUS/merges/hazel" merges
    cp -r . ../before
    expect 1 scenetool ids --format json
    json '.ids[] | select(.status != "ok") | .file' | sort -u >../faulty
    [ "$(wc -l <../faulty)" -gt 15 ]
    expect 1 scenetool fix
    is "$(diff -rq ../before . | sed -n 's|^Files .* and \./\(.*\) differ$|\1|p' | sort)" "$(cat ../faulty)"
    is "$(diff -r -x .scenetool ../before . | grep '^[<>]' | grep -cv '^. *- Entity: ')" 0
    while read -r file; do
        is "$(grep -E '^ *- Entity: ' "$file" | sort | uniq -d)" ''
    done <../faulty
    expect 1 scenetool ids --format json
    is "$(json '[.ids[] | select(.status != "ok")] | length')" 0
    expect 1 scenetool fix
    has "$OUT" '0 repairs'
}

run_suite
