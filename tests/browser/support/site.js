// Builds a site, and serves it under a sub-path on loopback.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

/** @import { AddressInfo } from "node:net" */
/** @import { IncomingMessage, ServerResponse } from "node:http" */

/**
 * A folder for clusterdocs to build, or a function that writes a site.
 * @typedef {string | ((out: string) => void)} Source
 */

export const repository = fileURLToPath(new URL("../../../", import.meta.url));
const targetFolder = process.env.CARGO_TARGET_DIR ?? join(repository, "target");
export const binary = join(targetFolder, "release/clusterdocs");

const PREFIX = "/some/where/";

/** @type {Record<string, string>} */
const CONTENT_TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};

/**
 * The file that a request asks for, from the site's root.
 * @param {string} requestUrl
 */
function requestedFile(requestUrl) {
  const { pathname } = new URL(requestUrl, "http://localhost");
  if (!pathname.startsWith(PREFIX)) {
    throw new Error("outside the site");
  }
  const path = decodeURIComponent(pathname.slice(PREFIX.length - 1));
  return path.endsWith("/") ? `${path}index.html` : path;
}

export class Site {
  url = "";
  folder = "";
  /**
   * The files that were served since the last weighing.
   * @type {Set<string>}
   */
  served = new Set();
  #server = createServer((request, response) => this.#send(request, response));

  /** Those that every file is served with. */
  headers = {};

  /** @param {Source} [source] */
  async open(source = join(repository, "content")) {
    this.folder = join(mkdtempSync(join(tmpdir(), "clusterdocs-")), "site");
    if (typeof source === "string") {
      const command = ["build", source, "--out", this.folder];
      execFileSync(binary, command, { stdio: "pipe" });
    } else {
      source(this.folder);
    }

    this.#server.listen(0, "127.0.0.1");
    await once(this.#server, "listening");
    const { port } = /** @type {AddressInfo} */ (this.#server.address());
    this.url = `http://127.0.0.1:${port}${PREFIX}`;
  }

  close() {
    this.#server.close();
    rmSync(join(this.folder, ".."), { recursive: true });
  }

  /** The gzipped bytes served since the last call, each file counted once. */
  weigh() {
    let total = 0;
    for (const name of this.served) {
      total += gzipSync(readFileSync(join(this.folder, name))).length;
    }
    this.served.clear();
    return total;
  }

  /**
   * @param {IncomingMessage} request
   * @param {ServerResponse} response
   */
  #send(request, response) {
    try {
      const name = requestedFile(request.url ?? "");
      const bytes = readFileSync(join(this.folder, name));
      this.served.add(name);
      const type = CONTENT_TYPES[extname(name)] ?? "text/plain";
      response
        .writeHead(200, { ...this.headers, "content-type": type })
        .end(bytes);
    } catch {
      // As hosts do, with the site's own page for it.
      const file = join(this.folder, "404.html");
      const page = existsSync(file) ? readFileSync(file) : "";
      response.writeHead(404, { "content-type": "text/html" }).end(page);
    }
  }
}
