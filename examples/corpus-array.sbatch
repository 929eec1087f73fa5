#!/bin/bash
# Learns a corpus in shards as a Slurm array, and merges them in a job that waits for it:
#
#   sbatch --array=1-16 corpus-array.sbatch EVENTS OUT [flags of corpus learn]
#
# The weights end up in OUT/weights. After a failure, submit the same line again:
# finished shards are kept, and the others go on from where they were.
#
#SBATCH --job-name=deltalab
#SBATCH --array=1-8
#SBATCH --cpus-per-task=4
#SBATCH --mem=4G
#SBATCH --time=04:00:00
#SBATCH --output=deltalab-%A_%a.log
set -euo pipefail

usage='usage: sbatch --array=1-N corpus-array.sbatch EVENTS OUT [flags of corpus learn]'
events=${1:?$usage} out=${2:?$usage}
shift 2
deltalab=${DELTALAB:-deltalab}
shard=${SLURM_ARRAY_TASK_ID:?$usage} shards=$SLURM_ARRAY_TASK_COUNT
if ((SLURM_ARRAY_TASK_MIN != 1 || SLURM_ARRAY_TASK_MAX != shards)); then
	echo "the array must be 1-N, without gaps; $usage" >&2
	exit 2
fi

# The first task asks for the merge, which starts once every task has succeeded.
if ((shard == 1)); then
	sbatch --job-name=deltalab-merge --dependency="afterok:$SLURM_ARRAY_JOB_ID" --kill-on-invalid-dep=yes \
		--partition="$SLURM_JOB_PARTITION" ${SLURM_JOB_ACCOUNT:+"--account=$SLURM_JOB_ACCOUNT"} \
		--cpus-per-task=1 --mem="${SLURM_MEM_PER_NODE:-4096}" --time=01:00:00 --output=deltalab-merge-%j.log <<-MERGE
		#!/bin/bash
		$(printf '%q corpus merge %q/shards-of-%d/* --out %q/weights' "$deltalab" "$out" "$shards" "$out")
	MERGE
fi

# A shard is kept only if it was finished from the same events, flags and files that the flags name.
folder=$out/shards-of-$shards/$shard
stamp=$(
	echo "$*"
	for name in "$events" "${@#--*=}"; do
		[[ ! -d $name ]] || name=$name/weights.npy
		[[ ! -f $name ]] || cksum <"$name"
	done
)
if [[ -f $folder/summary.json && -f $folder/stamp && $(<"$folder/stamp") == "$stamp" ]]; then
	echo "shard $shard of $shards is finished already"
	exit
fi
rm -f "$folder/stamp"
"$deltalab" corpus learn "$events" --shard "$shard/$shards" --out "$folder" \
	--threads "${SLURM_CPUS_PER_TASK:-1}" --memory "$((${SLURM_MEM_PER_NODE:-4096} / 2))MiB" "$@"
printf '%s\n' "$stamp" >"$folder/stamp"
