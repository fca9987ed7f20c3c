# shellcheck shell=bash
_smalti() {
    local word=${COMP_WORDS[COMP_CWORD]} choices=
    if ((COMP_CWORD == 1)); then
        choices='run env info play --version --help'
    elif [[ ${COMP_WORDS[1]} == info ]]; then
        choices=--extensions
    elif [[ ${COMP_WORDS[1]} == play && $word == -* ]]; then
        choices='--png --frames --size --system-driver'
    elif [[ ${COMP_WORDS[1]} == run ]]; then
        local program=2
        while ((program < COMP_CWORD)) && [[ ${COMP_WORDS[program]} == -* ]]; do
            [[ ${COMP_WORDS[program]} == --ignore || ${COMP_WORDS[program]} == --profile ]] && ((program++))
            ((program++))
        done
        if ((program > COMP_CWORD)); then
            [[ ${COMP_WORDS[COMP_CWORD - 1]} == --ignore ]] &&
                choices='gl-error out-of-range uninitialised nan missing-barrier incomplete-texture feedback-loop'
        elif ((program == COMP_CWORD)) && [[ $word == -* ]]; then
            choices='--check --ignore --profile'
        elif declare -F _command_offset >/dev/null; then
            _command_offset $program
            return
        fi
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _smalti smalti
