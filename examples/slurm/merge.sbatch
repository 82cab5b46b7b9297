#!/usr/bin/env bash
# Joins the shards. Usage: merge.sbatch SHARDS FOLDER OUT
#SBATCH --job-name=judge-merge
#SBATCH --mem=512M
#SBATCH --time=0:15:00
set -euo pipefail

mapfile -t numbers < <(seq "$1")
exec "$JUDGE" merge "${numbers[@]/#/"$2"/}" --out "$3" --format text
