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

mkdir once tenfold
sides=(base ours theirs)
for side in 0 1 2; do
    scene 60000 $side >"once/${sides[side]}.unity"
    scene 600000 $side >"tenfold/${sides[side]}.unity"
done
sync

merge=(scenetool merge once/{base,ours,theirs}.unity -o -) git=(git merge-file -p once/{ours,base,theirs}.unity)
diff=(scenetool diff once/{base,ours}.unity)
cmp <("${merge[@]}") <("${git[@]}")
versus 9 "merge, 60,000 Unity objects ($(($(wc -c <once/base.unity) / 1000000)) MB)" "git merge-file" "0.12 0.5" "${merge[@]}" -- "${git[@]}"
versus 3 "the floor: reading three and writing one" "git merge-file" none floor once/{base,ours,theirs}.unity -- "${git[@]}"
versus 7 "diff, the same" "git diff --no-index" 0.15 "${diff[@]}" -- git diff --no-index once/{base,ours}.unity
versus 3 "merge, ten times that" once "12 12" "${merge[@]/once/tenfold}" -- "${merge[@]}"
versus 3 "diff, ten times that" once "12 12" "${diff[@]/once/tenfold}" -- "${diff[@]}"
