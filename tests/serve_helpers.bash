# For the tests of `judge serve`. Load it after helpers.
# shellcheck disable=SC2034 # the tests read these variables

# A file with a teardown of its own must call stop_server there.
teardown() {
    stop_server TERM
}

# wait_until COMMAND...: gives up after two minutes.
wait_until() {
    local deadline=$((SECONDS + 120))
    until "$@"; do
        [ "$SECONDS" -lt "$deadline" ] || { echo "never true: $*" >&2 && return 1; }
        sleep 0.05
    done
}

has_started_or_died() {
    grep -q '^Listening on ' server.out || ! kill -0 "$SERVER" 2>/dev/null
}

# start_server ARGUMENT...: sets SERVER (its pid), URL (with no final slash) and TEACHER (a token).
start_server() {
    : >server.out
    "$JUDGE" serve --listen 127.0.0.1:0 "$@" >server.out 2>server.err 3>&- &
    SERVER=$!
    wait_until has_started_or_died
    URL=$(sed -n '1s|^Listening on \(.*\)/$|\1|p' server.out)
    TEACHER=$(sed -n "s|^Teacher's link: .*/||p" server.out)
    [ -n "$URL" ] || { cat server.err && return 1; }
}

# start_class ARGUMENT...: the same, with the folder data, and ada and bob unless roster.csv exists.
start_class() {
    [ -e roster.csv ] || printf 'id,name\nada,Ada Quill\nbob,Bob Marsh\n' >roster.csv
    start_server --roster roster.csv --data data "$@"
}

# stop_server [SIGNAL]: fails unless the server ends well, or the signal is KILL.
stop_server() {
    local server=${SERVER:-} ended=0
    [ -n "$server" ] || return 0
    SERVER=
    kill -"${1:-TERM}" "$server"
    wait "$server" || ended=$?
    [ "$ended" -eq 0 ] || [ "${1:-}" = KILL ] || { cat server.err && return 1; }
}

# token_of STUDENT
token_of() {
    tr -d '\r' <data/links.csv | sed -n "s|^$1,.*/||p"
}

# http TOKEN PATH [CURL_ARGUMENT...]: prints the status, and writes the files body and headers. The
# token may be empty.
http() {
    curl -sg --noproxy '*' --max-time 60 -o body -D headers -w '%{http_code}' \
        ${1:+-H "Authorization: Bearer $1"} "${@:3}" "$URL$2"
}

# answers STATUS TOKEN PATH [CURL_ARGUMENT...]
answers() {
    local got
    got=$(http "${@:2}") || true
    [ "$got" = "$1" ] || { echo "$3 gave $got, not $1: $(head -c 600 body)" >&2 && return 1; }
}

# hand_in TOKEN PROBLEM FILE...: prints the attempt's id.
hand_in() {
    local file fields=()
    for file in "${@:3}"; do fields+=(-F "file=@$file"); done
    answers 202 "$1" /api/submissions -F "problem=$2" "${fields[@]}" && jq -r .id body
}

# has_status TOKEN ID STATUS
has_status() {
    [ "$(http "$1" "/api/submissions/$2")" = 200 ] && [ "$(jq -r .status body)" = "$3" ]
}

# await_verdict TOKEN ID: leaves the answer in body, and its report in report.json for `holds`.
await_verdict() {
    wait_until has_status "$1" "$2" 'done' && jq .report body >report.json && touch errors.txt
}
