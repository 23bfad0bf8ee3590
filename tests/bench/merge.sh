#!/bin/bash
# merge and diff on a Unity scene of 60,000 GameObjects, with 200 edits a side.
. tests/support/bench.sh

# scene SIDE: each side moves its own 200 objects.
scene() {
    awk -v side="$1" 'function head(class, id, name) {
        printf "--- !u!%d &%d\n%s:\n  m_ObjectHideFlags: 0\n  m_CorrespondingSourceObject: {fileID: 0}\n", class, id, name
        printf "  m_PrefabInstance: {fileID: 0}\n  m_PrefabAsset: {fileID: 0}\n"
    }
    BEGIN {
        printf "%%YAML 1.1\n%%TAG !u! tag:unity3d.com,2011:\n--- !u!104 &2\nRenderSettings:\n  m_Fog: 0\n"
        for (i = 0; i < 60000; i++) {
            id = 1000000 + 10 * i
            head(1, id, "GameObject")
            printf "  serializedVersion: 6\n  m_Component:\n  - component: {fileID: %d}\n  m_Layer: 0\n  m_Name: Crate %d\n", id + 1, i
            printf "  m_TagString: Untagged\n  m_Icon: {fileID: 0}\n  m_NavMeshLayer: 0\n  m_StaticEditorFlags: 0\n  m_IsActive: 1\n"
            head(4, id + 1, "Transform")
            printf "  m_GameObject: {fileID: %d}\n  serializedVersion: 2\n  m_LocalRotation: {x: 0, y: 0, z: 0, w: 1}\n", id
            printf "  m_LocalPosition: {x: %.7g, y: %d, z: %.7g}\n", i / 7, side && i % 300 == 100 * side, i / 13
            printf "  m_LocalScale: {x: 1, y: 1, z: 1}\n  m_ConstrainProportionsScale: 0\n  m_Children:%s\n", i % 10 ? " []" : ""
            for (child = 1; child < 10 && i % 10 == 0; child++) printf "  - {fileID: %d}\n", id + 10 * child + 1
            printf "  m_Father: {fileID: %d}\n  m_LocalEulerAnglesHint: {x: 0, y: 0, z: 0}\n", i % 10 ? id - 10 * (i % 10) + 1 : 0
        }
    }'
}

scene 0 >base.unity && scene 1 >ours.unity && scene 2 >theirs.unity
scenetool merge base.unity ours.unity theirs.unity -o out.unity
git merge-file -p ours.unity base.unity theirs.unity | cmp - out.unity

ratio "merge, 60,000 Unity objects" "$(best 5 scenetool merge base.unity ours.unity theirs.unity -o -)" \
    "git merge-file" "$(best 3 git merge-file -p ours.unity base.unity theirs.unity)" 0.15
ratio "diff, the same" "$(best 5 scenetool diff base.unity ours.unity)" \
    "git diff --no-index" "$(best 3 git diff --no-index base.unity ours.unity)" 0.15
