#!/usr/bin/env bats
# judge serve on the network: how it starts, who gets in, what a form may hold, and the bounds.

load helpers
load serve_helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir echo
    echo 1 | tee echo/1.in >echo/1.out
    printf '#include <stdio.h>\nint main(void) { puts("1"); }\n' >right.c
    printf 'id,name\nada,Ada Quill\nbob,Bob Marsh\n' >roster.csv
}

start() {
    start_class --no-explain --jobs 1 "$@"
    ADA=$(token_of ada) BOB=$(token_of bob)
}

# posts STATUS TOKEN [CURL_ARGUMENT...]
posts() {
    answers "$1" "$2" /api/submissions -F problem=echo -F file=@right.c "${@:3}"
}

# rejects STATUS TEXT CURL_ARGUMENT...
rejects() {
    answers "$1" "$ADA" /api/submissions "${@:3}"
    jq -r .error body | grep -F -- "$2"
}

clients() {
    python3 "$ROOT/tests/tools/clients.py" "$1" "$URL" "$ADA"
}

stored() {
    sqlite3 -cmd '.timeout 60000' data/*.db 'SELECT count(*) FROM attempts'
}

# burst COUNT PATH FILE: ada sends that many, six at a time. Prints how many got each status.
burst() {
    seq "$1" | xargs -P 6 -I {} curl -s --noproxy '*' -o body{} -w '%{http_code}\n' \
        -H "Authorization: Bearer $ADA" -F problem=echo -F "file=@$3" "$URL$2" | sort | uniq -c | xargs
}

make_certificate() {
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=judge \
        -addext 'subjectAltName=IP:127.0.0.1,DNS:*.lab.test,DNS:judge.test' \
        -keyout "$1.key" -out "$1.pem" 2>/dev/null
}

@test "a practice server says where it is, judges, and stops on SIGINT" {
    start_server echo
    [[ $(cat server.out) =~ ^Listening\ on\ http://127\.0\.0\.1:[0-9]+/$ ]]
    answers 200 '' /api/problems
    [ "$(jq -c 'map(keys)' body)" = '[["id","title"]]' ]
    await_verdict '' "$(hand_in '' echo right.c)"
    holds '.verdict == "AC"'
    answers 405 '' /api/submissions
    grep -i '^Allow: POST' headers
    answers 404 '' /students/ada
    answers 404 '' /api/links/ada -X POST
    stop_server INT
}

@test "options that would expose the server, or that make no sense, are refused by name" {
    local class=(--roster roster.csv --data data) nowhere=(--listen 127.0.0.1:0)
    # The port is taken, so that nothing listens beyond loopback should a guard fail.
    start_server echo
    refuses 2 'already in use' serve echo --listen "${URL#http://}"
    refuses 2 'needs --roster' serve echo --listen "0.0.0.0:${URL##*:}"
    refuses 2 '--behind-proxy' serve echo "${class[@]}" --listen "0.0.0.0:${URL##*:}"
    refuses 2 '--behind-proxy needs --roster' serve echo "${nowhere[@]}" --behind-proxy
    refuses 2 '--roster needs --data' serve echo "${nowhere[@]}" --roster roster.csv
    refuses 2 '--cert and --key' serve echo "${nowhere[@]}" --cert right.c
    refuses 2 '--listen takes' serve echo --listen 127.0.0.1:65536
    refuses 2 '--url takes' serve echo "${nowhere[@]}" "${class[@]}" --url https://judge.test/lab
    refuses 2 'not a certificate' serve echo "${nowhere[@]}" --cert right.c --key right.c
}

@test "it speaks HTTPS, with the certificate's own key only" {
    make_certificate own
    make_certificate other
    refuses 2 'not a certificate' serve echo --listen 127.0.0.1:0 --cert own.pem --key other.key
    start echo --cert own.pem --key own.key
    grep -F "https://127.0.0.1:${URL##*:}/s/$ADA" data/links.csv
    posts 202 "$ADA" --cacert own.pem -H "Origin: $URL"
    for host in Judge.test:8443 a.lab.test; do
        posts 202 "$ADA" --cacert own.pem -H "Host: $host" -H "Origin: https://$host"
    done
    for host in other.test lab.test a.b.lab.test; do
        posts 403 "$ADA" --cacert own.pem -H "Host: $host"
    done
}

@test "it listens on IPv6" {
    grep -qs '^0\{31\}1 ' /proc/net/if_inet6 || skip 'this host has no IPv6'
    start_server echo --listen '[::1]:0'
    [[ $URL == 'http://[::1]:'* ]]
    posts 202 '' -H "Origin: $URL"
}

@test "a token opens only what is its owner's, and is never logged" {
    start echo
    id=$(hand_in "$ADA" echo right.c)
    for token in '' "${ADA%?}" "${ADA}0" "$(tr 0-9a-f 1-9a-f0 <<<"$ADA")"; do
        posts 401 "$token"
        answers 401 "$token" "/api/submissions/$id"
        jq -e .error body
        answers 401 '' "/s/$token"
        grep -F '<h1>You need your own link' body
        run -1 grep Bearer body
    done
    for path in "/api/submissions/$id" "/api/submissions/$id/files"; do
        answers 404 "$BOB" "$path"
        answers 200 "$ADA" "$path"
        answers 200 "$TEACHER" "$path"
    done
    [ "$(jq -r '.[0].text' body)" = "$(cat right.c)" ]
    answers 404 "$ADA" "/api/submissions/$id%00"
    answers 404 '' "/s/$BOB/attempts/$id"
    answers 404 '' "/s/$ADA/students/ada"
    answers 200 '' "/s/$TEACHER/students/ada"
    answers 404 "$ADA" /api/links/bob -X POST
    posts 403 "$TEACHER"
    [ "$(stored)" -eq 1 ]
    stop_server
    run -1 grep -e "$ADA" -e "$BOB" server.out server.err
    run -1 grep "$TEACHER" server.err
}

@test "every response has the policy, and only an asset may be cached" {
    start echo
    for path in "/s/$ADA" /s/wrong /api/problems /api/nothing /assets/nothing; do
        http "$ADA" "$path"
        grep -i "^Content-Security-Policy: default-src 'none'; script-src 'self';" headers
        grep -i '^Referrer-Policy: no-referrer' headers
        grep -i '^Cache-Control: no-store' headers
    done
    answers 200 '' "/s/$ADA"
    answers 200 '' "$(grep -o -m 1 '/assets/[^"]*' body | head -n 1)"
    grep -i '^Cache-Control: max-age' headers
}

@test "another site cannot post, nor read through a name of its own" {
    start_server echo --no-explain
    for header in 'Origin: http://other.test' 'Origin: null' 'Origin: http://127.0.0.1:1' \
        "Origin: $URL.other.test" 'Sec-Fetch-Site: cross-site' 'Sec-Fetch-Site: same-site'; do
        posts 403 '' -H "$header"
    done
    for host in other.test 127.0.0.1.other.test localhost@other.test ''; do
        answers 403 '' /api/problems -H "Host:$host"
        posts 403 '' -H "Host:$host" -H "Origin: http://$host"
    done
    posts 202 '' -H "Origin: $URL" -H 'Sec-Fetch-Site: same-origin'
    posts 202 '' -H 'Host: localhost:9000' -H 'Origin: http://localhost:9000'
}

@test "behind a proxy, the links and the checks use the public address" {
    start echo --behind-proxy --url https://judge.test/
    grep -F "https://judge.test/s/$ADA" data/links.csv
    posts 202 "$ADA" -H 'Origin: https://judge.test'
    posts 202 "$ADA" -H 'Origin: https://judge.test' -H 'Host: judge.test'
    posts 403 "$ADA" -H 'Origin: http://judge.test' -H 'Host: judge.test'
    posts 403 "$ADA" -H 'Origin: https://other.test' -H 'X-Forwarded-Host: other.test'
    posts 403 "$ADA" -H 'Host: other.test'
    stop_server
    start echo --behind-proxy
    rejects 403 --url -F problem=echo -F file=@right.c -H 'Host: judge.test'
    posts 202 "$ADA"
}

@test "a changed roster is read again, and a broken one changes nothing" {
    start echo
    echo 'cy/2,Cy Late' >>roster.csv
    wait_until grep -q '^cy/2,' data/links.csv
    answers 200 "$(token_of cy/2)" /api/problems
    answers 200 '' "/s/$TEACHER/students/cy%2F2"
    cp data/links.csv before.csv
    printf 'id,name\nada,Ada Quill\nb' >roster.csv
    wait_until grep -q 'middle of line 3' server.err
    printf 'id,name\nada,Ada Quill\n\nbob,Bob M' >roster.csv
    wait_until grep -q 'middle of line 4' server.err
    printf 'id,name\nada,Ada Quill\n' >roster.csv
    wait_until grep -q 'lost its last 2 students' server.err
    printf 'id,name\nada,Ada\nada,Bo\n' >roster.csv
    wait_until grep -q 'same id' server.err
    cmp before.csv data/links.csv
    answers 200 "$BOB" /api/problems
    printf 'id,name\nada,Ada Quill\ncy/2,Cy Late' >roster.csv
    wait_until grep -q 'no longer has bob' server.err
    answers 401 "$BOB" /api/problems
}

@test "a hand-in has the time at which it came, however long the server took to read it" {
    start echo
    kill -STOP "$SERVER"
    clients patient >sent &
    wait_until test -s sent
    sleep 2
    kill -CONT "$SERVER"
    wait $!
    local received
    received=$(sqlite3 -cmd '.timeout 60000' data/judge.db 'SELECT received FROM attempts')
    read -r before after <sent
    ((before <= received && received <= after))
}

@test "a bad form is refused by name, and nothing of it is kept" {
    start echo
    local good=(-F problem=echo -F file=@right.c) many=()
    touch empty.c
    rejects 400 'multipart form' -d problem=echo
    rejects 400 'no file' -F problem=echo
    rejects 400 'no file name' "${good[@]}" -F 'file=int a;'
    rejects 400 'needs a "problem"' -F file=@right.c
    rejects 400 'no problem "../echo"' -F problem=../echo -F file=@right.c
    rejects 400 '"problem" twice' -F problem= "${good[@]}"
    rejects 400 'unknown field "student"' "${good[@]}" -F student=bob
    rejects 400 'unknown field "input"' "${good[@]}" -F input=1
    rejects 400 '"empty.c" is empty' -F file=@empty.c "${good[@]}"
    for name in ./right.c right.c/a.c; do
        rejects 400 '"right.c" is used twice' "${good[@]}" -F "file=@right.c;filename=$name"
    done
    for name in ../a.c /a.c a/../../a.c $'a\e.c' . "$(printf '%0256d' 0)"; do
        rejects 400 'cannot be used' "${good[@]}" -F "file=@right.c;filename=$name"
    done
    for i in {1..256}; do many+=(-F "file=@right.c;filename=$i.c"); done
    rejects 413 '256 files' "${good[@]}" "${many[@]}"
    [ "$(stored)" -eq 0 ]
}

@test "a form that is cut at any byte gets no receipt" {
    start echo
    [ "$(clients cut)" = '400 202' ]
    [ "$(stored)" -eq 1 ]
}

@test "large files arrive whole, and one that is too large is refused while it is being sent" {
    start echo
    python3 -c 'import sys; sys.stdout.buffer.write(b"\0\r\n--\r\n-\xff\r" * 150000)' >data.bin
    posts 202 "$ADA" -F 'file=@data.bin;filename=lab/é.bin'
    answers 200 "$ADA" "/api/submissions/$(jq -r .id body)/files"
    jq -r '.[] | select(.name == "lab/é.bin").base64' body | base64 -d | cmp - data.bin
    [ "$(clients eager)" = '413 413' ]
    rejects 413 '2 MiB' -H 'Transfer-Encoding: chunked' -F problem=echo -F file=@data.bin \
        -F 'file=@data.bin;filename=again.bin'
}

@test "the hourly limit holds for hand-ins sent at once, and for that student alone" {
    echo '{"problems": [{"problem": "echo"}], "tries": {"per_hour": 2}}' >lab.json
    start lab.json
    [ "$(burst 12 /api/submissions right.c)" = '2 202 10 429' ]
    posts 429 "$ADA"
    grep -iE '^Retry-After: 3[0-9]{3}' headers
    answers 202 "$ADA" /api/tries -F problem=echo -F file=@right.c
    posts 202 "$BOB"
}

@test "a student's queue is bounded, and tries do not keep a hand-in out" {
    echo '{"problems": [{"problem": "echo"}], "tries": {"per_hour": 100}}' >lab.json
    echo 'int main(void) { for (;;); }' >endless.c
    start lab.json --time-limit 60000
    [ "$(burst 8 /api/tries endless.c)" = '5 202 3 429' ]
    [ "$(burst 24 /api/submissions endless.c)" = '20 202 4 429' ]
    posts 202 "$BOB"
}

@test "the whole queue is bounded, and so is one student's share of the disk" {
    start echo
    head -c 200000 /dev/zero >data.bin
    sqlite3 -cmd '.timeout 60000' data/judge.db "
        INSERT INTO attempts (number, id, student, problem, kind, received, status)
        SELECT value, value, value, 'echo', 1, unixepoch(), 1 FROM generate_series(1, 900)
        UNION ALL SELECT 901, 'large', 'ada', 'old', 0, 1, 2;
        INSERT INTO files VALUES (901, 'a.zip', zeroblob(64 << 20))"
    answers 429 "$BOB" /api/tries -F problem=echo -F file=@right.c
    grep 'Too many tries' body
    rejects 413 '64 MiB' -F problem=echo -F file=@right.c -F file=@data.bin
    posts 202 "$ADA"
    posts 202 "$BOB" -F file=@data.bin
}

@test "idle connections and unfinished uploads keep nobody out" {
    start echo
    [ "$(clients idle)" = '202 0' ]
    [ "$(clients unfinished)" = '100 100 100 100 100 100 100 100 429' ]
    posts 202 "$BOB"
}

@test "an upload that cannot be written is refused, and the server goes on" {
    start echo
    head -c 1500000 /dev/zero >data.bin
    prlimit --pid "$SERVER" --fsize=1000000:
    rejects 507 'NOT handed in' -F problem=echo -F file=@right.c -F file=@data.bin
    posts 202 "$ADA"
    [ "$(stored)" -eq 1 ]
}

# bats test_tags=slow
@test "a practice server forgets all but its latest attempts" {
    start_server echo --no-explain
    echo notes >notes.pdf
    first=$(hand_in '' echo notes.pdf) second=$(hand_in '' echo notes.pdf)
    await_verdict '' "$first"
    for _ in {1..200}; do wait_until answers 202 '' /api/tries -F problem=echo -F file=@notes.pdf; done
    answers 404 '' "/api/submissions/$first"
    answers 200 '' "/api/submissions/$second"
}

# bats test_tags=slow
@test "a client that drips its headers or its body is dropped" {
    start echo
    [ "$(clients drip)" = 0 ]
}
