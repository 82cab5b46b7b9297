#!/usr/bin/env bats
# The README's commands work as they are written, and the manual hangs together.

load helpers

# blocks LANGUAGE: the README's code blocks in that language.
blocks() {
    awk -v start="\`\`\`$1" '/^```/ { on = $0 == start; next } on' "$ROOT/README.md"
}

# What a clone has, with the judge under test for scripts/judge, which scripts.bats tries.
clone() {
    mkdir scripts
    cp -r "$ROOT"/{examples,problems,reference} .
    cat >scripts/judge <<'END'
#!/bin/bash
[ "$1" = serve ] || exec "$JUDGE" "$@"
# A server gets a free port, and is stopped once it listens.
exec 4< <(exec "$JUDGE" "$@" --listen 127.0.0.1:0 3>&-)
head -n 1 <&4 && kill "$!" && cat <&4
END
    # The suite is running already.
    printf '#!/bin/sh\ntest -x "%s"\n' "$ROOT/scripts/test" >scripts/test
    chmod +x scripts/*
}

@test "every command in the README succeeds in a fresh clone" {
    clone
    blocks sh >commands
    bash -ex commands >printed
    grep '^Accepted' printed
    grep '"verdict": "AC"' printed
    grep '^Listening on http://127.0.0.1:' printed
    [ -s results/index.html ]
}

@test "the README's wrong answer is explained as the README shows" {
    clone
    blocks console >session
    run -1 bash -c "$(sed -n 's/^\$ //p' session)"
    diff <(sed '/^\$ /d' session) - <<<"$output"
}

@test "every link and anchor in the manual resolves" {
    python3 "$ROOT/tests/tools/check_links.py" "$ROOT"/{README,CHANGELOG}.md "$ROOT"/docs/*.md
    printf '# A page\n[a](#a-page) [b](#absent) [c](absent.md)\n' >page.md
    run -1 python3 "$ROOT/tests/tools/check_links.py" page.md
    [ "$output" = $'page.md: #absent\npage.md: absent.md' ]
}

@test "the README lists every page, and the sources cite only pages that exist" {
    cd "$ROOT"
    diff <(printf '%s\n' docs/*.md | sort) <({ cat README.md && grep -rh docs/ judge scripts; } | grep -oE 'docs/[a-z-]+\.md' | sort -u)
}

@test "one page has every key of problem.json" {
    jq -r '[.. | objects | .properties // empty | keys[]] | unique[]' "$ROOT/docs/problem.schema.json" >keys
    grep -qx time_ms keys
    local key absent=()
    while read -r key; do
        grep -qF -e "\`$key\`" -e "\`\"$key\":" -e "\`{\"$key\":" "$ROOT/docs/problem-format.md" || absent+=("$key")
    done <keys
    echo "absent: ${absent[*]}"
    [ "${#absent[@]}" -eq 0 ]
}
