# shellcheck shell=bash
_smalti() {
    local word=${COMP_WORDS[COMP_CWORD]} choices=
    if ((COMP_CWORD == 1)); then
        choices='run env info play --version --help'
    elif [[ ${COMP_WORDS[1]} == info ]]; then
        choices=--extensions
    elif [[ ${COMP_WORDS[1]} == play && $word == -* ]]; then
        choices='--png --frames --size --system-driver'
    elif [[ ${COMP_WORDS[1]} == run ]] && declare -F _command_offset >/dev/null; then
        local program=2
        while ((program < COMP_CWORD)) && [[ ${COMP_WORDS[program]} == -* ]]; do
            ((program++))
        done
        _command_offset $program
        return
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _smalti smalti
