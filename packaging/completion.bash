# shellcheck shell=bash
# Completion for bash. It reads the programs' own --help, so it is never out of date.

# Prints the commands that a help text lists.
_udop_commands() {
    sed -nE -e '/^Other commands/,/^$/s/^  udopc ([a-z]+) .*/\1/p' -e '/^Subcommands/,/^$/s/^  ([a-z]+) .*/\1/p' <<<"$1"
}

_udop() {
    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local command=("${COMP_WORDS[0]/#\~/$HOME}") help index value choices
    COMPREPLY=() # With none, bash offers files.
    help=$("${command[@]}" --help 2>/dev/null) || return 0
    for ((index = 1; index < COMP_CWORD; index++)); do
        [[ ${COMP_WORDS[index]} != -- ]] || return 0
        if ((index == ${#command[@]})) && _udop_commands "$help" | grep -qxF -- "${COMP_WORDS[index]}"; then
            command+=("${COMP_WORDS[index]}")
            help=$("${command[@]}" --help 2>/dev/null)
        fi
    done

    value=$(awk -v option="$previous" '/^  -/ && index("," $1 ",", "," option ",") { print $2 }' <<<"$help")
    if [[ $value == *'|'* ]]; then
        choices=${value//|/ }
    elif [[ $word == -* ]]; then
        choices=$(grep -oE '^  -[^ ]+' <<<"$help" | tr , ' ')
    elif ((COMP_CWORD == ${#command[@]})); then
        choices=$(_udop_commands "$help")
    fi
    mapfile -t COMPREPLY < <(compgen -W "${choices-}" -- "$word")
    if ((COMP_CWORD == 1 && ${#COMPREPLY[@]} > 0)) && [[ $word != -* ]]; then # A graph may stand here too.
        compopt -o filenames 2>/dev/null
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$word")
    fi
}

complete -o default -F _udop udopc udop-editor udop-cltrace
