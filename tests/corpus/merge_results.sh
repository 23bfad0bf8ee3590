#!/bin/bash
# What the real merges give: no error that the inputs lacked, and files that Godot 3 loads.
. tests/support/suite.sh

# CI takes only every so many of the cases.
STRIDE=${MERGE_STRIDE:-1}

errors() {
    { scenetool check --format json "$@" || true; } | jq -r '.findings[] | select(.severity == "error") | .rule' | sort -u
}

# results CASE...: writes each case's clean result, or else both favoured ones, and prints the case and the file.
results() {
    local index=0 case extension favor
    for case; do
        extension=$(echo "$case"/base.*) && extension=${extension##*.} && index=$((index + 1))
        ((index % STRIDE == 0)) || continue
        for favor in ours theirs; do
            scenetool merge "$case"/{base,ours,theirs}."$extension" --favor $favor -o "$index-$favor.$extension" 2>"$ERR" || break
            printf '%s\t%s\n' "$case" "$index-$favor.$extension"
            [ -s "$ERR" ] || break
        done
    done
}

test_no_result_has_an_error_that_its_inputs_lacked() {
    results "$CORPUS"/merges/*/*/* >../results
    [ "$(wc -l <../results)" -gt $((1400 / STRIDE)) ]
    cut -f 2 ../results | { xargs scenetool check --format json || true; } |
        jq -r '.findings[] | select(.severity == "error") | .file' | sort -u >../faulty
    while read -r file; do
        case=$(awk -F '\t' -v file="$file" '$2 == file { print $1 }' ../results)
        is "$case $(comm -23 <(errors "$file") <(errors "$case"/ours.* "$case"/theirs.*))" "$case "
    done <../faulty
}

test_godot_3_loads_each_result_whose_inputs_it_loads() {
    local loaded=0 cases
    mapfile -t cases < <(grep -rlE '^\[gd_[a-z]* .*format=2' --include='ours.*' "$CORPUS/merges/godot" | xargs -d '\n' dirname | sort)
    while IFS=$'\t' read -r case file; do
        if "$SHARED/tools/godot3-load" --alone "$file" >"$OUT" 2>&1; then
            loaded=$((loaded + 1))
        elif "$SHARED/tools/godot3-load" --alone "$case"/ours.* >/dev/null 2>&1 && "$SHARED/tools/godot3-load" --alone "$case"/theirs.* >/dev/null 2>&1; then
            fail "$case: $(cat "$OUT")"
        fi
    done < <(results "${cases[@]}")
    [ $loaded -gt $((90 / STRIDE)) ]
}

run_suite
