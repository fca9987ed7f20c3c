#compdef smalti
if ((CURRENT == 2)); then
    compadd -- run env info play --version --help
elif [[ $words[2] == info ]]; then
    compadd -- --extensions
elif [[ $words[2] == run ]]; then
    shift words
    ((CURRENT--))
    _arguments -S -A '-*' '--check[report faults in calls and shaders]' '--profile[write a trace]:file:_files' \
        '--ignore[leave kinds of report out]:kind:_values -s , kind gl-error out-of-range uninitialised nan missing-barrier incomplete-texture feedback-loop' \
        '*::program:_normal'
else
    _files
fi
