#compdef udopc udop-editor udop-cltrace
# Completion for zsh. It reads the programs' own --help, so it is never out of date.

local -a command=(${~words[1]}) help commands choices
local index line

for (( index = 2; ; index++ )); do
    help=(${(f)"$($command --help 2>/dev/null)"})
    commands=(${(f)"$(print -l $help | sed -nE '/^Examples/q; /^(Other commands|Subcommands)/,$s/^  (udopc )?([a-z]+) +/\2:/p')"})
    (( index < CURRENT && ${commands[(I)${(b)words[index]}:*]} )) || break
    command+=($words[index])
done

for line in ${(M)help:#  -*}; do
    local -a fields=(${=line})
    if [[ ,$fields[1], == *,$words[CURRENT-1],* && $fields[2] == *'|'* ]]; then
        compadd -- ${(s:|:)fields[2]}
        return
    fi
    choices+=(${(s:,:)fields[1]})
done

if [[ $PREFIX == -* ]]; then
    compadd -a choices
else
    (( index == CURRENT )) && _describe command commands
    _files
fi
