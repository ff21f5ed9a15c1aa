# Checks each job, prints any problems on standard error, and then submits the job whatever was found.
sbatch() {
    # Standard input may hold the script, and is left for sbatch.
    if command -v clusterdocs >/dev/null 2>&1; then
        command timeout --foreground 5 clusterdocs check --quiet -- sbatch "$@" </dev/null >&2 || :
    fi
    command sbatch "$@"
}
