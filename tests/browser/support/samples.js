// Texts that the tests paste.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { repository } from "./site.js";

/** Stands for whatever a link must not give away. */
export const SECRET = "hunter2";

/** It runs once every question has a yes. */
export const BORROWING_SCRIPT = `#!/bin/bash
#SBATCH -p group_borrow -t 30 --requeue -J ${SECRET}
./${SECRET} > out.csv
`;
export const BORROWING_ANSWER =
  "Runs on group_borrow with QOS borrow. It may be restarted.";

/** It runs, with no question and no warning. */
export const PLAIN_SCRIPT = `#!/bin/bash
#SBATCH -c 4 -t 12:00:00
./${SECRET} data.csv
`;

/** The user `ann` of the account `geology` may have four cores in a job. */
export const ASSOCIATIONS = `User|Def Acct|Cluster|Account|Partition|QOS|Def QOS|GrpJobs|GrpSubmit|GrpWall|GrpTRES|GrpTRESMins|GrpTRESRunMins|MaxJobs|MaxSubmit|MaxWall|MaxTRES|MaxTRESPerNode|MaxTRESMins
ann|geology|essen|geology||normal|||||||||||cpu=4||
`;

/**
 * Output that was recorded on a real Slurm.
 * @param {string} name
 */
export function recorded(name) {
  return readFileSync(join(repository, "tests/data/slurm-22.05", name), "utf8");
}

/**
 * The fragment of a link that holds this text.
 * @param {string} text
 */
export function withPaste(text) {
  return `#paste=${encodeURIComponent(text)}`;
}
