#!/bin/bash
# check on a Hazel scene of 100,000 entities, each with a transform, a sprite, a body and a collider.
. tests/support/bench.sh

# scene COUNT
scene() {
    awk -v count="$1" 'function f() { return sprintf("%.9g", rand() * 20 - 10) }
    BEGIN {
        printf "Scene: Untitled\nEntities:"
        for (i = 0; i < count; i++) {
            printf "\n  - Entity: 1%07d%06d%06d\n    TagComponent:\n      Tag: Block %d\n", rand() * 7000000, rand() * 999999, i, i
            printf "    TransformComponent:\n      Translation: [%s, %s, 0]\n      Rotation: [0, 0, %s]\n      Scale: [1, 1, 1]\n", f(), f(), f()
            printf "    SpriteRendererComponent:\n      Color: [%.9g, %.9g, %.9g, 1]\n      TilingFactor: 1\n", rand(), rand(), rand()
            printf "    Rigidbody2DComponent:\n      BodyType: Dynamic\n      FixedRotation: false\n"
            printf "    BoxCollider2DComponent:\n      Offset: [0, 0]\n      Size: [0.5, 0.5]\n      Density: 1\n      Friction: 0.5\n"
            printf "      Restitution: 0\n      RestitutionThreshold: 0.5"
        }
    }'
}

scene 100000 >big.hazel
scenetool check --quiet big.hazel
versus 7 "check, 100,000 Hazel entities" "libyaml's event loop" 0.10 scenetool check big.hazel -- yaml_events big.hazel

scene 1000000 >huge.hazel
versus 3 "check, ten times that" once "12 12" scenetool check huge.hazel -- scenetool check big.hazel
