# For the pre-commit framework. scenetool must be on the PATH.
- id: scenetool-fix
  name: repair scene IDs
  description: Replaces the missing and duplicated IDs that this commit brings.
  entry: scenetool fix --staged
  language: system
  pass_filenames: false
  require_serial: true
- id: scenetool-check
  name: check scenes
  description: Fails on errors that this commit brings.
  entry: scenetool check --staged
  language: system
  pass_filenames: false
  require_serial: true
