#!/bin/bash
# The real merges, scored apart from the product.
. tests/support/suite.sh

# Where the scorer is mistaken. In the first, we deleted a node and they only moved its ancestor: it is rightly gone,
# but the scorer takes their copy for an addition. In the second, each side moved one node to another parent, which is a
# true conflict, but the scorer sees two deletions and two additions.
MISTAKES='WRONG godot/opensuspect+opensuspect-legacy/7817754f-mainmenu-a7fe
needless godot/IMAFIREHAZARD+GWJ-54-Solid-Gold/32f3da0e-Shooter-b68b'

# Where we stop on purpose: a property is set twice, and both sides changed it. Which is meant is a person's call.
DOUBTS='needless godot/endlessm+threadbare/568e8b99-pixel_intro-9112
needless godot/endlessm+threadbare/5848bad6-pixel_intro-438d'

test_nothing_is_wrong_and_what_can_be_merged_is() {
    "$SHARED/tools/score-merges" "$CORPUS/merges" -v --run 'scenetool merge {base} {ours} {theirs} -o {out}' >"$OUT" || true
    has "$OUT" 'cases 1247'
    is "$(grep -E '^(WRONG|FAILED|needless) ' "$OUT" | cut -d: -f1 | sort)" "$MISTAKES"$'\n'"$DOUBTS"
    for engine in Hazel Unity Godot; do
        awk -v engine=$engine '$1 == engine && $3 == "conflicts" { met = $4 >= 0.98 * ($4 + $5) } END { exit !met }' "$OUT"
    done
}

run_suite
