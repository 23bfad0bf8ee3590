#!/usr/bin/env python3
"""raw_ids.py REPOSITORY...: the share of `scenetool diff`'s lines that hold a raw ID, in the last 40 commits that
changed a Unity scene. The diffs go to standard output, and the figures to standard error."""
import itertools
import re
import subprocess
import sys

COMMITS = 40

# A GUID, a reference, an override's target, or any whole number of seven digits or more, which need not be an ID.
RAW_ID = re.compile(r"[0-9a-f]{32}|fileID: -?[1-9]|( of|\(part|deleted part) -?\d+[])]|(?<![\d.])\d{7,}(?![\d.])")


def diffs_of(repository):
    """A copy of a repository may lack its largest files. The commits that need one are passed over."""
    listing = ["git", "rev-list", "--min-parents=1", "--no-merges", "HEAD", "--", "*.unity"]
    for commit in subprocess.check_output(listing, cwd=repository, text=True).split():
        done = subprocess.run(["scenetool", "diff", commit + "^", commit], cwd=repository, capture_output=True, check=False)
        if done.returncode in (0, 1):
            yield commit, done.stdout.decode(errors="replace").splitlines()
        else:
            print(f"passed over {commit}: {done.returncode} {done.stderr.decode().strip()}", file=sys.stderr)


for repository in sys.argv[1:]:
    total = raw = 0
    for commit, lines in itertools.islice(diffs_of(repository), COMMITS):
        print("commit " + commit, *lines, sep="\n")
        total += len(lines)
        raw += sum(1 for line in lines if RAW_ID.search(line))
    print(f"{repository}: {raw} of {total} lines, {raw / total:.1%}", file=sys.stderr)
