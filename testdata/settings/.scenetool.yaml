version: 1
id-fields:
  - script: Coin
    field: id
  - {script: Assets/Scripts/Door.cs, field: key.value, scope: scene}
rules:
  binary: off
  path-case: warning
check:
  exclude: [Assets/ThirdParty]
pack:
  roots: [Assets/Scenes/Main.unity]
  include: [Assets/Data]
  exclude: ["*.psd"]
merge:
  lists:
    dialogue: id
    cells: [row, column]
  ignore: [lastOpened]
