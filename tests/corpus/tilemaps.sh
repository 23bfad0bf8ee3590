#!/bin/bash
# The corpus has few merges of Unity tilemaps, so these are made from real ones.
. tests/support/suite.sh

test_edits_to_different_cells_of_real_tilemaps_merge() {
    local made=0
    while read -r scene; do
        "$ROOT/tests/corpus/paint_tiles.py" "$scene" . || continue
        expect 0 scenetool merge base.unity ours.unity theirs.unity -o out.unity
        is "$("$ROOT/tests/corpus/paint_tiles.py" out.unity)" "$("$ROOT/tests/corpus/paint_tiles.py" wanted.unity)"
        made=$((made + 1))
    done < <(grep -rl '^Tilemap:' --include='*.unity' "$CORPUS/projects/unity/Unity-Technologies+2d-techdemos" | sort)
    [ $made -ge 10 ]
}

run_suite
