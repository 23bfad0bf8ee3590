#!/bin/bash
# dup, mv and fix on large inputs, each also against a tenth of itself.
. tests/support/assets.sh
. tests/support/bench.sh

SIZE=${SIZE:-100000}

# A job and its peer both find the files in memory, and nothing left to flush.
settle() {
    sync && find . -type f -exec cat {} + >/dev/null
}

# Each of these works in a new folder, and prints the job's result and then that of check.
dup_of_siblings() {
    printf '[gd_scene format=3]\n\n[node name="Level" type="Node2D"]\n' >level.tscn
    seq -f $'\n[node name="Coin%.0f" type="Node2D" parent="."]' $(($1 * 3 / 10)) >>level.tscn
    measure 1 scenetool dup level.tscn --name 'Coin*'
    measure 3 scenetool check
}

mv_of_the_art_folder() {
    godot_assets "$1" && settle
    measure 1 scenetool mv art pictures
    measure 3 scenetool check
}

fix_of_a_copy_of_everything() {
    unity_assets "$1"
    cp -r Assets/Game Assets/Copy && cp Assets/{Game,Copy}.meta && settle
    measure 1 scenetool fix
    measure 1 scenetool check
}

# compare JOB WHAT TARGET [BYTES]: the target is against check, and the bytes are a limit on memory.
compare() {
    local size results=()
    for size in $((SIZE / 10)) "$SIZE"; do
        mkdir project
        mapfile -t -O ${#results[@]} results < <(cd project && "$1" "$size")
        rm -r project
    done
    ratio "${1//_/ }, $2" "${results[2]}" check "${results[3]}" "$3"
    [ $# -lt 4 ] || row "    peak memory" "${results[2]#* }" "the limit" $(($4 / 1024)) 1 1024 MiB
    ratio "the same" "${results[2]}" "a tenth" "${results[0]}" 12 12
}

compare dup_of_siblings "$((SIZE * 3 / 10)) Godot nodes" none
compare mv_of_the_art_folder "$SIZE Godot assets" 5
compare fix_of_a_copy_of_everything "$SIZE Unity assets" none $((SIZE * 10000))
