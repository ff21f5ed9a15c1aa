// A site's folder, written for one test or one file of tests.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export class Sources {
  folder = mkdtempSync(join(tmpdir(), "clusterdocs-"));

  /** @param {Record<string, string>} files */
  constructor(files) {
    for (const [name, text] of Object.entries(files)) {
      this.write(name, text);
    }
  }

  /** @param {string} name */
  path(name) {
    return join(this.folder, name);
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  write(name, text) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), text);
  }

  remove() {
    rmSync(this.folder, { recursive: true });
  }
}
