#!/usr/bin/env bash
# Installs this checkout as a user would, and runs every command with it, away from the checkout.
#
#   tests/try_install.sh wheel|git|lowest PYTHON VENV
#
# `git` takes the last commit. `lowest` takes the oldest versions that pyproject.toml allows, and needs uv.
# VENV is made if it is missing. Otherwise it keeps its libraries, and only this package is installed again.
set -euo pipefail
way=$1 python=$2 venv=$(realpath -m "$3")
checkout=$(realpath "$(dirname "$0")/..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset PYTHONPATH

[ -d "$venv" ] || "$python" -m venv "$venv"
PATH=$venv/bin:$PATH
pip uninstall --quiet --yes incremental-pos
[ "$way" = git ] || pip wheel --quiet --no-deps "$checkout"
case $way in
    wheel) pip install --quiet ./*.whl ;;
    git) pip install --quiet "git+file://$checkout@$(git -C "$checkout" rev-parse HEAD)" ;;
    lowest) uv pip install --quiet --python "$venv" --resolution lowest-direct -r "$checkout/pyproject.toml" ./*.whl ;;
    *) echo "The first argument is wheel, git or lowest." >&2; exit 2 ;;
esac

try() {
    echo "incremental-pos $*"
    incremental-pos "$@" >output 2>messages || { cat messages; exit 1; }
    ! grep -E 'Traceback|[a-z]Warning' messages
}

python "$checkout/corpora/make_synthetic.py" children --children 2 --utterances 2000 >/dev/null
child=$(echo children/* | cut -d ' ' -f 1)
echo "Look at the wug!" >new.txt
try --help
try demo
try read "$child" --summary
try learn "$child" --out run --every "3 months"
for rival in delta_h frequent_frames flexible_frames redington salient_contexts; do
    try learn "$child" --out "$rival" --learner "$rival" --snapshots 2 --no-report
done
try learn "$child" --out river --set clusterer=river --set embedding.suffixes=true --snapshots 2 --no-report
try tag run new.txt --at "2;6" --probabilities
try tag run new.txt --format conllu
try score run new.txt --at "2;6" --details
try inspect run the
try inspect run --slot "look at the _"
for table in tokens categories substitutable settling novel production; do
    try probe run "$table"
done
try probe run novel --exposures 2 --at "2;5"
try probe run productivity --frame "a _" --frame "the _"
try simulate "$checkout/examples/nonadjacent.toml" --out blank
try simulate "$checkout/examples/novel-word.toml" --run runs/demo --workers 2 --out taught
try sweep "$checkout/examples/memory.toml" --input children --out sweep
try report run delta_h
try report sweep
try reproduce salience "$child" --snapshots 2 --out salience
try reproduce substitutes "$child" --systems W --seeds 1 --figures pdf --out substitutes
try reproduce entropy children --out entropy
echo "Every command ran."
