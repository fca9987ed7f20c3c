#compdef smalti
if ((CURRENT == 2)); then
    compadd -- run env info play --version --help
elif [[ $words[2] == info ]]; then
    compadd -- --extensions
elif [[ $words[2] == run ]]; then
    shift 2 words
    ((CURRENT -= 2))
    _normal
else
    _files
fi
