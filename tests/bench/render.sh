#!/bin/bash
# 100,000 sprites from the scene file to both PNGs, against a bare OSMesa program that draws the same quads.
. tests/support/bench.sh

quads scene >sprites.hazel
scenetool render sprites.hazel --size 1920x1080 --legend legend.json
difference=$(($(jq '[.entities[].pixels] | add' legend.json) - $(quads draw)))
((${difference#-} < 200)) || { echo "the peer covers $difference pixels fewer" >&2 && exit 1; }
versus 5 'render 100,000 sprites' 'bare OSMesa' 3 \
    scenetool render sprites.hazel --size 1920x1080 -o shot.png --pick-map ids.png -- quads draw
