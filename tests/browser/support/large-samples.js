// Large texts for the benchmark.

/** With four lines a step and four above them, a script has 200 lines. */
const SCRIPT_STEPS = 49;
const GROUP_SIZE = 20;

/**
 * @template Item
 * @param {number} length
 * @param {(index: number) => Item} make
 */
function listOf(length, make) {
  return Array.from({ length }, (_, index) => make(index));
}

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

/** @param {number} n */
function scriptStep(n) {
  return `if [ ! -f results/s${n}.bam ]; then
  bwa mem ref.fa reads/s${n}.fq > results/s${n}.tmp
  mv results/s${n}.tmp results/s${n}.bam
fi
`;
}

export function longScript() {
  return `#!/bin/bash
#SBATCH -p group_borrow
#SBATCH -t 10 --requeue
set -e
${listOf(SCRIPT_STEPS, scriptStep).join("")}`;
}

/**
 * Output of sshare, in which the first user has used the most.
 * @param {number} users
 * @param {number} heaviestUsage
 */
export function shareTree(users, heaviestUsage) {
  let rows = "";
  let total = 0;
  for (let group = 0; group < users / GROUP_SIZE; group++) {
    const usage = listOf(GROUP_SIZE, (member) => {
      const user = group * GROUP_SIZE + member;
      // A prime scatters the others' usage, the same way on every run.
      return user === 0 ? heaviestUsage : (user * 7919) % 100_000;
    });
    rows += ` g${group}||1|${sum(usage)}\n`;
    for (const [member, used] of usage.entries()) {
      rows += `  g${group}|u${group}x${member}|1|${used}\n`;
    }
    total += sum(usage);
  }
  return `Account|User|RawShares|RawUsage
root|||${total}
 root|root|1|0
${rows}`;
}
