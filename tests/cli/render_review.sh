#!/bin/bash
# What the review page holds. tests/corpus/review_page.sh tries it in a browser.
. tests/support/drawing.sh

SCENE=Assets/Scenes/Bay.hazel

data() {
    sed -n 's|^<script type="application/json" id="data">\(.*\)</script>$|\1|p' page.html | jq -rc "$1"
}

# picture SIDE: the first file's first view, as shot.png.
picture() {
    data ".files[0].sides[$1].views[0].png" | base64 -d >shot.png
}

test_each_revision_is_drawn_with_its_own_assets() {
    cp -r "$TESTDATA/hazel/lantern/." .
    image Assets/Textures/Sky.png 1 "$RED"
    git init -q && git add . && git commit -qm first
    image Assets/Textures/Sky.png 1 "$BLUE"
    git mv "$SCENE" Assets/Scenes/Cove.hazel
    sed -i 's|Tag: Fox|Tag: </script><!--|' Assets/Scenes/Cove.hazel
    git commit -qam second
    image Assets/Textures/Sky.png 1 "$GREEN"
    cd Assets
    expect 1 scenetool diff HEAD~ HEAD --html page.html
    picture 0 && color 2 250 '#ff0000'
    picture 1 && color 2 250 '#0000ff'
    is "$(data '[.files[0].sides[].views[].label]')" '["Camera","Whole scene","Camera","Whole scene"]'
    is "$(data '.files[0].changes[-1].after')" '</script><!--'
    is "$(grep -o '</script>' page.html | wc -l)" 2
    lacks page.html '://'
    expect 1 scenetool diff HEAD~ --html page.html
    picture 1 && color 2 250 '#00ff00'
}

test_a_copy_outside_the_project_uses_its_assets() {
    cp -r "$TESTDATA/hazel/lantern" game
    sed 's/Tag: Fox/Tag: Wolf/' "game/$SCENE" >old.hazel
    expect 1 scenetool diff old.hazel "game/$SCENE" --html page.html
    is "$(data '.files[0].sides | [.[].not_drawn, .[0].views == .[1].views]')" '[[],[],true]'
    expect 2 scenetool diff old.hazel "game/$SCENE" --html no/page.html
    expect 0 scenetool diff old.hazel old.hazel --html page.html
    is "$(data .files)" '[]'
}

test_a_side_that_cannot_be_drawn_says_why() {
    git init -q && git commit -qm first --allow-empty
    cp -r "$TESTDATA/hazel/lantern/." .
    rm "$SCENE"
    git add .
    expect 1 scenetool diff --html page.html
    is "$(data '[.files[].sides[].absent]')" \
        '["the file is not there",null,"the file is not there","only a scene or a prefab can be drawn"]'
}

test_nothing_from_outside_the_project_is_shown() {
    cp -r "$TESTDATA/hazel/lantern" game
    cp game/Assets/Textures/Fox.png secret.png
    ln -s ../../../secret.png game/Assets/Textures/Link.png
    for path in ../../secret.png "$PWD/secret.png" Textures/Link.png; do
        sed "s|TexturePath: .*Fox.png|TexturePath: $path|" "game/$SCENE" >game/Assets/Scenes/New.hazel
        expect 1 scenetool diff "game/$SCENE" game/Assets/Scenes/New.hazel --html page.html
        [[ $(data '.files[0].sides[1].not_drawn') == *.png* ]] || fail "$path was drawn"
    done
    [[ $(data '.files[0].sides[1].not_drawn') == *'outside the project'* ]]
}

test_an_instance_from_outside_the_project_is_not_shown() {
    mkdir game && echo config_version=5 >game/project.godot
    printf '[gd_scene format=3]\n[node name="A" type="Node2D"]\n[node name="Secret" type="ColorRect" parent="."]\n' >secret.tscn
    printf 'offset_right = 99.0\noffset_bottom = 99.0\n' >>secret.tscn
    printf '[gd_scene format=3]\n[node name="Level" type="Node2D"]\n' >game/old.tscn
    printf '[gd_scene format=3]\n[ext_resource type="PackedScene" path="res://../secret.tscn" id="1"]\n' >game/new.tscn
    printf '[node name="Level" type="Node2D"]\n[node name="B" parent="." instance=ExtResource("1")]\n' >>game/new.tscn
    expect 1 scenetool diff game/{old,new}.tscn --html page.html
    lacks page.html Secret
}

run_suite
