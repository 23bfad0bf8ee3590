#!/bin/bash
# Save state: the example game, `state` and `render --state`.
. tests/support/suite.sh
. tests/support/drawing.sh
. tests/support/entities.sh

BAY=Assets/Scenes/Bay.hazel

drawn() {
    expect 0 scenetool render "$@" --legend ../legend.json
    jq -r '.entities[] | select(.pixels > 0) | .name' ../legend.json | grep ' gem$' | sort | paste -sd ,
}

test_the_example_game_keeps_its_gem_taken() {
    use_project hazel/lantern
    expect 0 scenetool pack -o game.pack --all
    expect 0 gem_game game.pack save play
    is "$(cat "$OUT")" $'entering Title\nentering Bay\nthe fox is at -3.2\ntook the Blue gem\ntook the Green gem'
    expect 0 gem_game game.pack save look after.png
    has "$OUT" "the fox is at -0.7"
    expect 0 scenetool render $BAY --state save --compare after.png
    expect 1 scenetool render $BAY --compare after.png
    is "$(drawn game.pack --scene Bay --state save)" "Gold gem,Pink gem"
}

test_a_renamed_level_loses_nothing_and_check_tells_what_is_lost() {
    use_project instances/unity
    printf 'id-fields:\n  - {script: Coin, field: id}\n' >.scenetool.yaml
    expect 0 scenetool state gone save Assets/Level.unity --expand --with Coin
    expect 0 scenetool state set save Assets/Level.unity --name Door enabled=false Transform.localPosition.y+=2
    is "$(scenetool state list save | cut -f 2-)" $'chest-coin\t(gone)\t\n10\tenabled\t0\n10\tTransform.localPosition.y\t2'
    expect 0 scenetool mv Assets/Level.unity Assets/Cave.unity
    expect 0 scenetool state check save
    expect 0 scenetool rm Assets/Cave.unity --id 20
    expect 1 scenetool state check save --format json
    is "$(json '[.memories[].id]')" '["chest-coin"]'
    expect 0 scenetool state forget save "$(json '.memories[0].scene')" chest-coin
    expect 0 scenetool state check save
    rm Assets/Cave.unity*
    expect 1 scenetool state check save
    has "$OUT" "there is no such scene"
}

test_version_1_is_read_and_a_damaged_file_is_left_alone() {
    use_project hazel/lantern
    is "$(drawn $BAY --state "$TESTDATA/state/version1.state")" "Blue gem,Gold gem,Green gem"
    LC_ALL=C sed 's/Transform/Transfarm/' "$TESTDATA/state/version1.state" | tee save >../save
    expect 2 scenetool state gone save $BAY --name Fox
    has "$ERR" "checksum"
    same ../save save
}

run_suite
