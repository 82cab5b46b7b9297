# Bash completion for judge. Commands and options are read from --help, so they cannot go stale.

# _judge_offer WORDS: adds those that start with the caller's $current.
_judge_offer() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$1" -- "$current")
}

# _judge_offer_paths -f|-d
_judge_offer_paths() {
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$1" -- "$current")
}

_judge_offer_problems() {
    local prefix file id
    prefix=$(readlink -f "$(command -v "$program")")
    for file in "${prefix%/*/*}"/{share/judge/,}problems/*/problem.json; do
        id=${file%/*} id=${id##*/}
        [[ -f $file && $id == "$current"* ]] && COMPREPLY+=("$id")
    done
    _judge_offer_paths -d
    # A package may be an archive, and `grade` and `serve` take an assignment file.
    while IFS= read -r file; do
        [[ -f $file ]] || continue
        case $command/$file in
        */*.zip | */*.kpp | grade/*.json | serve/*.json) COMPREPLY+=("$file") ;;
        esac
    done < <(compgen -f -- "$current")
}

# The judge lists the kinds when it refuses an unknown one, and writes nothing then.
_judge_offer_kinds() {
    _judge_offer "$("$program" new /dev/null --kind '?' 2>&1 | sed -n 's/,//g; s/.*choices are //p')"
}

# _judge_offer_value OPTION OPERAND, with OPERAND as --help shows it.
_judge_offer_value() {
    case "$command $1 $2" in
    'run --format '*) _judge_offer 'json text junit tap gradescope html' ;;
    *' --format '*) _judge_offer 'json text' ;;
    *' --compiler '*) _judge_offer 'gcc clang' ;;
    *' --kind '*) _judge_offer_kinds ;;
    *'|'*) _judge_offer "${2//|/ }" ;;
    *' DIR') _judge_offer_paths -d ;;
    *' FILE') _judge_offer_paths -f ;;
    esac
}

# Counts the operands before the cursor, and notes the option whose value is under it.
_judge_read_line() {
    local word
    for word in "${COMP_WORDS[@]:2:COMP_CWORD-2}"; do
        if [[ $word == = ]]; then
            continue
        elif [[ $option ]]; then
            option=
        elif [[ $word == -* ]]; then
            [[ ${values[$word]-} ]] && option=$word
        else
            operands=$((operands + 1))
        fi
    done
}

_judge() {
    local program=${1/#\~\//$HOME/} command=${COMP_WORDS[1]} current=${COMP_WORDS[COMP_CWORD]}
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        _judge_offer "--help --version $("$program" --help 2>/dev/null |
            sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')"
        return
    fi

    local help name value option='' operands=0
    local -A values=([--help]='')
    help=$("$program" "$command" --help 2>/dev/null) || return
    while read -r name value; do
        values[$name]=$value
    done < <(sed -n 's/^  \(--[a-z-]* [^ ]*\).*/\1/p' <<<"$help")
    _judge_read_line

    if [[ $option ]]; then
        current=${current#=}
        _judge_offer_value "$option" "${values[$option]}"
    elif [[ $current == -* ]]; then
        _judge_offer "${!values[*]}"
    elif [[ $command == serve || $operands == 0 && $help == "Usage: judge $command PROBLEM"* ]]; then
        _judge_offer_problems
    else
        _judge_offer_paths -f
    fi
}

complete -F _judge judge
