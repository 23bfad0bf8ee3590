# shellcheck shell=bash
# With WINDOWS_FOLDER set, a suite drives the Windows build under wine. Tests are skipped as soon as they reach
# for what wine lacks.
export PATH=$ROOT/tests/windows/bin:$PATH

git() { skip; }
hg() { skip; }
svn() { skip; }
