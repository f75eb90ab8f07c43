// A built site on a local server, and pages that play it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { env } from "node:process";

import { chromium } from "playwright-core";

/** @param {string} name */
function setting(name) {
  return env[name] ?? assert.fail(`set ${name}, as .ci/check-browser does`);
}

/** A copy of the site, to which tests add files. */
export const folder = mkdtempSync(join(tmpdir(), "becs-site-"));
cpSync(setting("BECS_SITE"), folder, { recursive: true });

/** Runs the native `becs` in that folder. @param {string[]} words */
export function becs(...words) {
  return execFileSync(setting("BECS"), words, { cwd: folder, encoding: "utf8" });
}

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

/** Serves the folder, and notes what it is asked for. `/away.ron` redirects to `elsewhere`. */
export async function serve() {
  const site = { origin: "", requests: /** @type {string[]} */ ([]), elsewhere: "", close: () => {} };
  const server = createServer((request, response) => {
    const path = new URL(request.url ?? "/", site.origin).pathname;
    site.requests.push(path);
    if (path === "/away.ron") return response.writeHead(302, { Location: site.elsewhere }).end();
    try {
      const bytes = readFileSync(join(folder, decodeURIComponent(path)));
      const type = TYPES[extname(path)] ?? "application/octet-stream";
      response.writeHead(200, { "Content-Type": type, "Content-Length": bytes.length, "Access-Control-Allow-Origin": "*" });
      response.end(bytes);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  site.origin = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
  site.close = () => void server.close().closeAllConnections();
  return site;
}

export const site = await serve();
const browser = await chromium.launch({
  executablePath: setting("CHROMIUM"),
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-background-networking"],
});

export async function shutDown() {
  await browser.close();
  site.close();
  rmSync(folder, { recursive: true });
}

export const DESKTOP = { viewport: { width: 1280, height: 720 } };
export const PHONE = { viewport: { width: 390, height: 780 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };

/** Where the window's buttons are. A canvas has no elements to ask. */
const SAVE_GAME = { desktop: [[558, 16]], phone: [[95, 16], [110, 252]] };

export class Player {
  /** What has reached the console as an error, and whatever was thrown. @type {string[]} */
  errors = [];

  /**
   * @param {import("playwright-core").Page} page
   * @param {boolean} isPhone
   */
  constructor(page, isPhone) {
    this.page = page;
    this.isPhone = isPhone;
    page.on("pageerror", (error) => this.errors.push(String(error)));
    page.on("console", (message) => {
      // WebGL reports a bad call as a warning.
      if (message.type() === "error" || /GL_INVALID|WebGL: INVALID/.test(message.text())) this.errors.push(message.text());
    });
  }

  /**
   * The page is closed when the test ends.
   * @param {import("node:test").TestContext} test
   * @param {string | null} scene
   * @param {{ device?: import("playwright-core").BrowserContextOptions, before?: () => void }} [options]
   */
  static async open(test, scene, { device = DESKTOP, before } = {}) {
    const context = await browser.newContext(device);
    test.after(() => context.close());
    context.setDefaultTimeout(90_000);
    if (before) await context.addInitScript(before);
    const player = new Player(await context.newPage(), device === PHONE);
    await player.page.goto(`${site.origin}/index.html${scene === null ? "" : `?scene=${encodeURIComponent(scene)}`}`);
    return player;
  }

  /** Waits until the page says this. @param {string} text */
  async says(text) {
    try {
      await this.page.waitForFunction((text) => document.body.innerText.includes(text), text);
    } catch {
      assert.fail(`the page says "${await this.page.innerText("body")}", and not "${text}". ${this.errors}`);
    }
  }

  /** Waits for frames and not for time, since the machine may be slow. @param {number} count */
  async frames(count) {
    await this.page.evaluate(async (count) => {
      for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
    }, count);
  }

  /** @param {string[]} steps each a key with `+` to press it, `-` to let go, or neither to tap */
  async keys(...steps) {
    for (const step of steps) {
      const key = step.replace(/^[+-]/, "");
      if (!step.startsWith("-")) await this.page.keyboard.down(key);
      await this.frames(3);
      if (!step.startsWith("+")) await this.page.keyboard.up(key);
      await this.frames(3);
    }
  }

  /** @param {number[]} at */
  async click([x = 0, y = 0]) {
    await (this.isPhone ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y));
    await this.frames(6);
  }

  /** Presses Enter in a dialog, and gives the name of what is downloaded into the site's folder. */
  async download() {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.keys("Enter")]);
    await download.saveAs(join(folder, download.suggestedFilename()));
    return download.suggestedFilename();
  }

  async save() {
    for (const at of this.isPhone ? SAVE_GAME.phone : SAVE_GAME.desktop) await this.click(at);
    return this.download();
  }

  /**
   * The game as it is now, by way of a save that the native `becs` opens.
   * @returns {Promise<{ entities: { name: string | null, active: string[], components: any }[], resources: any }>}
   */
  async world() {
    becs("run", await this.save(), "--headless", "--ticks", "0", "--dump", "dump.json");
    return JSON.parse(readFileSync(join(folder, "dump.json"), "utf8"));
  }

  /** Drops files or folders of the site's folder, as the system does. @param {string[]} names */
  async drop(...names) {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: names.map((name) => join(folder, name)), dragOperationsMask: 1 };
    for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
      await session.send("Input.dispatchDragEvent", { type, x: 200, y: 300, data });
    }
  }

  /** Keeps a screenshot if BECS_SCREENSHOTS names a folder, and gives its length, which is small if little is drawn. @param {string} name */
  async picture(name) {
    const png = await this.page.screenshot();
    if (env.BECS_SCREENSHOTS) {
      mkdirSync(env.BECS_SCREENSHOTS, { recursive: true });
      writeFileSync(join(env.BECS_SCREENSHOTS, `${name}.png`), png);
    }
    return png.length;
  }
}
