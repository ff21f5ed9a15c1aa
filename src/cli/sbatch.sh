# Checks each job, prints any problems on standard error, and then submits the job whatever was found.
clusterdocs_sbatch() {
    # Standard input may hold the script, and is left for sbatch.
    # Slurm itself refuses an account that is not the user's, so that needs no question.
    if command -v clusterdocs >/dev/null 2>&1; then
        command timeout --foreground 5 clusterdocs check --quiet --fact member=yes -- sbatch "$@" </dev/null >&2 ||
            [ $? != 124 ] || echo "note: the check took too long, so this job is not checked" >&2 || :
    fi
    command sbatch "$@"
}

# An alias of the same name would garble the definition, so it is set aside meanwhile.
clusterdocs_alias=$(alias sbatch 2>/dev/null) || clusterdocs_alias=
unalias sbatch 2>/dev/null || :
eval 'sbatch() { clusterdocs_sbatch "$@"; }'
if [ -n "$clusterdocs_alias" ]; then
    eval "alias ${clusterdocs_alias#alias }"
fi
unset clusterdocs_alias
