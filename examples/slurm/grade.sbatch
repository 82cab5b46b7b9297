#!/usr/bin/env bash
# One shard of a class. Usage: grade.sbatch SHARDS FOLDER ARGUMENT...
#SBATCH --job-name=judge-grade
#SBATCH --cpus-per-task=2
#SBATCH --mem-per-cpu=1G
#SBATCH --time=1:00:00
#SBATCH --requeue
set -euo pipefail

shards=$1 folder=$2
shift 2
exec "$JUDGE" grade --shard "$SLURM_ARRAY_TASK_ID/$shards" --out "$folder/$SLURM_ARRAY_TASK_ID" \
    --jobs "${SLURM_CPUS_PER_TASK:-1}" --format text "$@"
