#!/bin/bash
# set against check, and a system that matches few against one that matches all.
. tests/support/bench.sh

awk 'BEGIN {
    print "Scene: Untitled\nEntities:"
    for (i = 1; i <= 100000; i++) {
        printf "  - Entity: 1%09d%09d\n    TagComponent:\n      Tag: Crate %d\n    TransformComponent:\n", i * 7919, i, i
        printf "      Translation: [%.9g, %.9g, 0]\n      Rotation: [0, 0, 0]\n      Scale: [1, 1, 1]\n", i / 7, i / 13
        print "    SpriteRendererComponent:\n      Color: [1, 1, 1, 1]\n      TilingFactor: 1"
    }
}' >large.hazel
check=(scenetool check large.hazel)
versus 5 "set on 100,000 entities" check none scenetool set large.hazel --all Transform.Translation.x+=1 -- "${check[@]}"
versus 5 "of that, the disk: writing the file and waiting" check none dd if=large.hazel of=copy bs=1M conv=fsync -- "${check[@]}"

printf 'Scene: Untitled\nEntities:\n' >empty.hazel
times=$(systems empty.hazel)
ratio "a system that matches 1% of a million" "${times% *}" "one that matches all" "${times#* }" 0.05
