#!/bin/bash
# merge and diff on a Unity scene of 60,000 GameObjects, with 200 edits a side.
. tests/support/bench.sh

# scene COUNT SIDE: each side moves its own 200 objects.
scene() {
    awk -v count="$1" -v side="$2" 'function head(class, id, name) {
        printf "--- !u!%d &%d\n%s:\n  m_ObjectHideFlags: 0\n  m_CorrespondingSourceObject: {fileID: 0}\n", class, id, name
        printf "  m_PrefabInstance: {fileID: 0}\n  m_PrefabAsset: {fileID: 0}\n"
    }
    BEGIN {
        printf "%%YAML 1.1\n%%TAG !u! tag:unity3d.com,2011:\n--- !u!104 &2\nRenderSettings:\n  m_Fog: 0\n"
        for (i = 0; i < count; i++) {
            id = 1000000000 + 10 * i
            head(1, id, "GameObject")
            printf "  serializedVersion: 6\n  m_Component:\n  - component: {fileID: %d}\n  m_Layer: 0\n  m_Name: Crate %d\n", id + 1, i
            printf "  m_TagString: Untagged\n  m_Icon: {fileID: 0}\n  m_NavMeshLayer: 0\n  m_StaticEditorFlags: 0\n  m_IsActive: 1\n"
            head(4, id + 1, "Transform")
            printf "  m_GameObject: {fileID: %d}\n  serializedVersion: 2\n  m_LocalRotation: {x: -0, y: %.7f, z: -0, w: %.7f}\n", id, sin(i), cos(i)
            printf "  m_LocalPosition: {x: %.7g, y: %d, z: %.7g}\n", i / 7, side && i % (count / 200) == 100 * side, i / 13
            printf "  m_LocalScale: {x: 1, y: 1, z: 1}\n  m_ConstrainProportionsScale: 0\n  m_Children:%s\n", i % 10 ? " []" : ""
            for (child = 1; child < 10 && i % 10 == 0; child++) printf "  - {fileID: %d}\n", id + 10 * child + 1
            printf "  m_Father: {fileID: %d}\n  m_RootOrder: %d\n  m_LocalEulerAnglesHint: {x: 0, y: %.3f, z: 0}\n",
                i % 10 ? id - 10 * (i % 10) + 1 : 0, i % 10 ? i % 10 - 1 : i / 10, i * 114.592 % 360
        }
    }'
}

# versions COUNT
versions() {
    scene "$1" 0 >base.unity && scene "$1" 1 >ours.unity && scene "$1" 2 >theirs.unity
    sync
}

versions 60000
scenetool merge base.unity ours.unity theirs.unity -o out.unity
git merge-file -p ours.unity base.unity theirs.unity | cmp - out.unity
git=$(best 5 git merge-file -p ours.unity base.unity theirs.unity)
merge=$(best 9 scenetool merge base.unity ours.unity theirs.unity -o -)
diff=$(best 9 scenetool diff base.unity ours.unity)
ratio "merge, 60,000 Unity objects ($(($(wc -c <base.unity) / 1000000)) MB)" "$merge" "git merge-file" "$git" 0.15 0.5
ratio "the floor: reading three and writing one" "$(best 9 floor base.unity ours.unity theirs.unity)" "git merge-file" "$git" none
ratio "diff, the same" "$diff" "git diff --no-index" "$(best 5 git diff --no-index base.unity ours.unity)" 0.15

versions 600000
ratio "merge, ten times that" "$(best 5 scenetool merge base.unity ours.unity theirs.unity -o -)" once "$merge" 12 12
ratio "diff, ten times that" "$(best 5 scenetool diff base.unity ours.unity)" once "$diff" 12 12
