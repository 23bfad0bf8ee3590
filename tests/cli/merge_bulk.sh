#!/bin/bash
# Long lists of which few items change. What all versions share is left out while they are compared.
. tests/support/suite.sh
. tests/support/unity_merging.sh

# tilemap TILES [CELL=SLOT...]: a row of 300 cells. TILES are the digits that the GUIDs of its table end in.
tilemap() {
    header && document 1839735485 2 Tilemap 'm_Tiles:'
    awk -v tiles="$1" -v painted="${*:2}" 'BEGIN {
        for (i = split(painted, pairs, /[ =]/); i > 0; i -= 2) slots[pairs[i - 1]] = pairs[i]
        for (x = 0; x < 300; x++) {
            printf "  - first: {x: %d, y: 0, z: 0}\n    second:\n      m_TileIndex: %d\n", x, slots[x]
            uses[slots[x] + 0]++
        }
        print "  m_TileAssetArray:"
        for (i = 0; i < length(tiles); i++)
            printf "  - m_RefCount: %d\n    m_Data: {fileID: 11400000, guid: %032d, type: 2}\n", uses[i], substr(tiles, i + 1, 1)
    }'
}

merges_to() {
    expect 0 scenetool merge base.unity ours.unity theirs.unity -o merged.unity
    cmp merged.unity "$1"
}

test_the_counts_of_a_tile_table_include_the_unchanged_cells() {
    tilemap 1 >base.unity && tilemap 12 5=1 >ours.unity && tilemap 13 150=1 299=1 >theirs.unity
    tilemap 123 5=1 150=2 299=2 >wanted.unity
    merges_to wanted.unity
    sed -i 's/$/\r/' ours.unity wanted.unity
    merges_to wanted.unity
}

test_a_tile_that_is_swapped_in_the_table_changes_every_cell() {
    tilemap 1 >base.unity && tilemap 2 >ours.unity && tilemap 13 150=1 >theirs.unity
    expect 1 scenetool merge base.unity ours.unity theirs.unity -o merged.unity
    has "$ERR" 'm_Tiles[150, 0, 0]'
    expect 1 scenetool diff base.unity ours.unity
    has "$OUT" '300 cells'
}

test_a_conflict_leaves_the_other_cells_in_the_file() {
    tilemap 123 0=1 1=2 >base.unity && tilemap 123 0=1 1=2 150=1 >ours.unity && tilemap 123 0=1 1=2 150=2 >theirs.unity
    expect 1 scenetool merge base.unity ours.unity theirs.unity -o merged.unity
    is "$(grep -c '^  - first' merged.unity)" 300
    expect 0 scenetool merge base.unity ours.unity theirs.unity -o merged.unity --favor theirs
    cmp merged.unity theirs.unity
}

test_damage_after_a_long_list_is_reported_at_its_line() {
    tilemap 1 >base.unity && tilemap 12 5=1 >ours.unity
    echo '  m_Size: {x: 1' >>ours.unity
    expect 2 scenetool diff base.unity ours.unity
    has "$ERR" "ours.unity:$(wc -l <ours.unity):"
}

test_text_that_looks_like_our_own_mark_is_kept() {
    mark() { sed 's/^  m_Tiles:/  scenetool_omitted: 0\n&/'; }
    tilemap 1 | mark >base.unity && tilemap 12 5=1 | mark >ours.unity && tilemap 12 9=1 | mark >theirs.unity
    tilemap 12 5=1 9=1 | mark >wanted.unity
    merges_to wanted.unity
}

run_suite
