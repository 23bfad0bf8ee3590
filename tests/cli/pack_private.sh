#!/bin/bash
# Keys, and what git ignores, stay out of every kind of package unless they are named.
. tests/support/suite.sh
. tests/support/packs.sh
. tests/support/projects.sh

KEYS='upload.keystore Store.JKS ios.p12 server.pem tls.key prod.env credentials.json id_rsa account.json release
    rsa.der curve.der pkcs8.bytes locked.bytes little.txt big.txt'

# In two parts, so that no scanner of secrets takes this file for one.
private_key() {
    printf -- '-----BEGIN PRIVATE %s-----\\n%064d\\n' KEY 0
}

# keys FOLDER
keys() {
    for key in $KEYS; do echo "top secret" >"$1/$key"; done
    echo "{\"note\": \"top secret\", \"private_key\": \"$(private_key)\"}" >"$1/account.json"
    printf '\x30\x82\x0a\x01\x02\x01\x03\x30top secret' >"$1/release"
    printf '\x30\x82\x04\xa4\x02\x01\x00\x02top secret' >"$1/rsa.der"
    printf '\x30\x77\x02\x01\x01\x04top secret' >"$1/curve.der"
    printf '\x30\x81\x87\x02\x01\x00\x30top secret' >"$1/pkcs8.bytes"
    printf '\x30\x82\x05\x2d\x30\x57\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x05\x0dtop secret' >"$1/locked.bytes"
    private_key | iconv -t UTF-16 >"$1/little.txt"
    private_key | iconv -t UTF-16BE >"$1/big.txt"
}

# packed OUT OPTION...: leaves the package's bytes, not compressed, in ./bytes.
packed() {
    expect 0 scenetool pack game --no-cache --level 0 -o "$@"
    gzip -dcf "$1" >bytes
}

no_key_is_packed() {
    packed "$@"
    lacks bytes "top secret"
    for key in $KEYS; do has "$ERR" "$key: warning: left out: the file contains a key"; done
}

test_keys_stay_out_of_unity_packages() {
    game unity
    keys game/Assets/Resources
    new_meta game/Assets/Resources/upload.keystore
    no_key_is_packed game.pack
    no_key_is_packed game.unitypackage --all
    lacks bytes upload.keystore
}

test_keys_stay_out_of_godot_packages() {
    game godot4
    rm game/art/door.png* && sed -i '/1_a/d; /door.png/d' game/main.{tscn,gd}
    keys game/art
    echo "top secret" | tee game/{export_credentials.cfg,export_presets.cfg,.env,.env.local} >/dev/null
    no_key_is_packed game.pck --all
    no_key_is_packed game.pack --root art --root .env --include '*'
}

test_keys_stay_out_of_hazel_packs() {
    game hazel
    keys game/Assets
    no_key_is_packed game.pack --all --split
    no_key_is_packed game.pack --include Assets --include '*.json'
}

test_include_must_name_a_key() {
    game hazel
    keys game/Assets
    packed game.pack --include '*.p12' --include Assets/account.json
    is "$(paths game.pack | tr ' ' '\n' | grep -v 'Scenes\|Textures' | xargs)" "Assets/account.json Assets/ios.p12 Game.hproj"
}

test_what_only_looks_like_a_key_is_packed() {
    game godot3
    printf -- '-----BEGIN CERTIFICATE-----\n%064d\n' 0 >game/roots.pem
    printf 'RSRC\0\0\0\0' >game/sky.env
    printf 'A key starts with -----BEGIN PRIVATE %s-----, and so on.\n' KEY >game/help.txt
    printf '\x30\x82\x03\x10\x30\x82\x01\xf8\xa0\x03\x02\x01\x02' >game/root.der
    printf '\x30\x82\x01\x22\x30\x0d\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x01\x01' >game/public.der
    packed game.pack --all
    for file in roots.pem sky.env help.txt root.der public.der; do [ -n "$(id_of $file game.pack)" ]; done
}

test_a_key_that_a_scene_needs_stops_the_build() {
    game godot4
    rm game/art/door.png* && sed -i '/1_a/d; /door.png/d' game/main.{tscn,gd}
    echo "top secret" >game/server.key
    sed -i '1a [ext_resource type="CryptoKey" path="res://server.key" id="9_key"]' game/main.tscn
    expect 1 scenetool pack game --no-cache -o game.pck
    has "$ERR" "res://server.key, which contains a key"
    packed game.pck --allow-missing
    lacks bytes "top secret"
    packed game.pck --include server.key
    has bytes "top secret"
}

test_what_git_ignores_goes_in_only_by_name() {
    posix_only
    game unity
    mkdir game/Assets/Resources/Banks
    echo "my notes" | tee game/Assets/Resources/{notes.txt,Banks/a.bank} game/Assets/Local.cs >/dev/null
    printf '%s\n' notes.txt Banks Local.cs Door.png 'Words.*' >.gitignore
    commit
    git add -f game/Assets/Resources/Words.txt
    for options in game.pack 'game.unitypackage --all' 'game.pack --root Assets --include Assets/Resources'; do
        read -ra options <<<"$options"
        packed "${options[@]}"
        lacks bytes "my notes"
        has "$ERR" "notes.txt: warning: left out: git ignores the file"
    done
    for file in Art/Door.png Resources/Words.txt Resources/Words.txt.meta; do [ -n "$(id_of Assets/$file game.pack)" ]; done
    packed game.pack --root Assets/Local.cs --include notes.txt --include Assets/Resources/Banks
    for file in Local.cs Resources/notes.txt Resources/Banks/a.bank; do [ -n "$(id_of Assets/$file game.pack)" ]; done
    expect 0 scenetool refs --unused game
    lacks "$OUT" notes.txt
}

test_each_repository_says_what_it_ignores() {
    posix_only
    game godot4
    mkdir game/addon
    echo "my notes" >game/addon/notes.txt
    echo shared >game/addon/data.txt
    echo game >.gitignore
    commit
    git init -q game/addon
    echo notes.txt >game/addon/.gitignore
    packed game.pack --all
    lacks bytes "my notes"
    [ -n "$(id_of addon/data.txt game.pack)" ]
}

test_a_refusal_by_git_stops_the_build() {
    posix_only
    game hazel
    commit
    echo damaged >.git/index
    expect 2 scenetool pack game --no-cache -o game.pack
    has "$ERR" "git failed"
    expect 0 env PATH="$BUILD" scenetool pack game --no-cache -o game.pack
    has "$ERR" "git is not installed"
}

test_a_link_takes_no_private_file_in() {
    posix_only
    game unity
    echo "my notes" | tee game/{notes.txt,.env} >/dev/null && echo notes.txt >.gitignore
    ln -s ../../notes.txt game/Assets/Resources/a.txt
    ln -s ../../.env game/Assets/Resources/b.txt
    commit
    packed game.pack
    lacks bytes "my notes"
}

run_suite
