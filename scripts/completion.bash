# shellcheck shell=bash
# Bash completion for pendsweep. Every word comes from the program itself, so none can go stale.

# Prints what may follow COMMAND PREVIOUS_WORD, for a word that starts with CURRENT. Nothing means a file.
_pendsweep_words() {
    local program=$1 command=$2 previous=$3 current=$4
    if [[ -z $command ]]; then
        "$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p'
        echo --help --version
    elif [[ $current == -* ]]; then
        "$program" "$command" --help | sed -n 's/^ \{2,6\}\(-[a-z][^,]*, \)\?\(--[a-z-]\+\).*/\2/p'
    elif [[ $previous =~ ^--[a-z-]+$ ]]; then
        "$program" "$command" --help | sed -n "s/^ *$previous \([a-z]\+|[a-z|]\+\).*/\1/p" | tr '|' ' '
    elif [[ $previous == example ]]; then
        "$program" example | cut -d ' ' -f 1
    fi
}

_pendsweep() {
    local program=${1/#\~/$HOME} current=$2 previous=$3 command=
    ((COMP_CWORD > 1)) && command=${COMP_WORDS[1]}
    mapfile -t COMPREPLY < <(
        compgen -W "$(_pendsweep_words "$program" "$command" "$previous" "$current" 2>/dev/null)" -- "$current"
    )
}

complete -o default -F _pendsweep pendsweep
