// The built site in headless Chromium. `.ci/check-browser` runs this.

import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";

import { DESKTOP, PHONE, Player, becs, folder, serve, shutDown, site } from "./player.js";

after(shutDown);
cpSync(new URL("../../becs-demo/scenes", import.meta.url), join(folder, "my games"), { recursive: true });
becs("convert", "isle", "game.glb");

/** It counts presses, and keeps the stick's position. */
const COUNTER = `(
  declare: (resources: {"Seen": (one: int(0), quit: int(0), zoom: int(0), copy: int(0), walking: false, stick: (0, 0))}),
  actions: {"one": (), "quit": (), "zoom": (), "copy": (), "walk": (), "stick": (kind: vector)},
  bindings: {"one": [key(digit1)], "quit": [key(q)], "zoom": [key(equal)], "copy": [key(c)], "walk": [key(w)],
             "stick": [stick(side: left, dead_zone: 0)]},
  maps: {"m": (on: [
    (started: "one", do: [calc("Seen.one += 1")]), (started: "quit", do: [calc("Seen.quit += 1")]),
    (started: "zoom", do: [calc("Seen.zoom += 1")]), (started: "copy", do: [calc("Seen.copy += 1")]),
    (started: "walk", do: [calc("Seen.walking = true")]), (ended: "walk", do: [calc("Seen.walking = false")]),
  ], update: [move(action: "stick", speed: 1, plane: xy), calc("Seen.stick = Velocity.xy")])},
  entities: [(maps: "m", components: {"Controller": (player: 0), "Position": (0, 0), "Velocity": (0, 0)})],
)`;
writeFileSync(join(folder, "counter.ron"), COUNTER);

test("the player is at most 6 MB once compressed", () => {
  assert.ok(gzipSync(readFileSync(join(folder, "becs_bg.wasm"))).length <= 6_000_000);
});

test("orchard is played by keys, is heard, and shows its inspector", async (t) => {
  const before = () => {
    const { copyToChannel } = AudioBuffer.prototype;
    AudioBuffer.prototype.copyToChannel = function (samples, ...rest) {
      if (samples.some((sample) => sample !== 0)) document.body.dataset.heard = "yes";
      copyToChannel.call(this, samples, ...rest);
    };
  };
  const player = await Player.open(t, null, { before });
  await player.says("Playing orchard. The gallery is open.");
  await player.keys("ArrowDown", "ArrowUp", "Enter");
  await player.page.waitForSelector("body[data-heard]");
  const thiefsX = async () => (await player.world()).entities.find(({ components }) => components.Tags?.includes("thief"))?.components.Position[0];
  // The level starts with a card, which lasts for more frames on a faster machine.
  const places = new Set();
  for (let tries = 0; places.size < 2; tries++) {
    assert.ok(tries < 30, "the thief has not walked");
    await player.keys("d");
    places.add(await thiefsX()).delete(undefined);
  }
  await player.picture("orchard-gallery");
  await player.keys("F2", "F1");
  await player.says("The inspector is open.");
  await player.picture("orchard-inspector");
  assert.deepEqual(player.errors, []);
});

test("no key is lost, and none is let go by Control", async (t) => {
  const player = await Player.open(t, "counter.ron");
  await player.says("Playing");
  await player.keys("+Digit1", "+Shift", "-Digit1", "-Shift", "Digit1");
  await player.keys("+KeyW", "+Control", "KeyQ", "Equal", "KeyC", "-Control", "F3");
  const { one, quit, zoom, copy, walking } = (await player.world()).resources.Seen;
  assert.deepEqual({ one, quit, zoom, copy, walking }, { one: 2, quit: 1, zoom: 1, copy: 1, walking: true });
  assert.deepEqual(player.errors, []);
});

test("a stick has only its binding's dead zone, and is followed without the focus", async (t) => {
  const before = () => {
    const buttons = Array.from({ length: 17 }, () => mock(GamepadButton, { pressed: false, value: 0 }));
    /** @param {Function} type @param {object} members */
    function mock(type, members) {
      return Object.create(type.prototype, Object.getOwnPropertyDescriptors(members));
    }
    navigator.getGamepads = () => {
      const axes = JSON.parse(document.body.dataset.axes ?? "[0, 0, 0, 0]");
      return [mock(Gamepad, { id: "pad", index: 0, connected: true, mapping: "standard", axes, buttons })];
    };
  };
  const player = await Player.open(t, "counter.ron", { before });
  await player.says("Playing");
  const push = async (/** @type {number[]} */ ...axes) => {
    await player.page.evaluate((axes) => (document.body.dataset.axes = JSON.stringify([...axes, 0, 0])), axes);
    await player.frames(6);
  };
  await push(0.75, -0.5);
  await player.page.locator("#game").blur();
  await push(0.0625, -0.5);
  await player.page.locator("#game").focus();
  await push(0.0625, 0);
  await player.keys("F3");
  assert.deepEqual((await player.world()).resources.Seen.stick, [0.0625, 0]);
  assert.deepEqual(player.errors, []);
});

test("a game in one GLB is drawn, saved and edited, and its downloads open again", async (t) => {
  const player = await Player.open(t, "game.glb");
  await player.says("Playing game.glb.");
  await player.frames(10);
  assert.ok((await player.picture("isle-desktop")) > 60_000, "little is drawn");
  const save = await player.save();

  await player.keys("F1");
  await player.click([30, 700]);
  await player.click([228, 52]);
  const edited = await player.download();
  assert.match(becs("check", edited), /game-edited.glb: ok/);
  await player.keys("F1");

  for (const name of [save, edited]) {
    await player.drop(name);
    await player.says(`Playing ${name}.`);
    await player.frames(5);
    assert.equal(await player.page.innerText("#description"), `Playing ${name}.`);
    assert.ok((await player.picture("dropped")) > 60_000, `little of ${name} is drawn`);
  }
  assert.deepEqual(player.errors, []);
});

test("a scene's includes are fetched, or dropped with it", async (t) => {
  const player = await Player.open(t, "my games/isle.ron");
  await player.says("Playing my games/isle.ron.");
  await player.drop("my games/towers.ron");
  await player.says("it was not among the files");
  await player.drop("my games/towers", "my games/towers.ron");
  await player.says("Playing towers.ron.");
  await player.frames(5);
  await player.picture("towers-desktop");
  assert.deepEqual(player.errors, []);
});

test("on a phone, a finger is the pointer", async (t) => {
  const player = await Player.open(t, "towers", { device: PHONE });
  await player.says("Playing towers.");
  const gold = async () => (await player.world()).resources.Game.gold;
  const start = await gold();
  await player.click([62, 440]);
  assert.equal(await gold(), start - 35);
  await player.click([345, 745]);
  assert.equal((await player.world()).resources.Game.wave, 1, "the button on the screen is not Space");
  await player.picture("towers-phone");
  const widths = await player.page.evaluate(() => [document.documentElement.scrollWidth, innerWidth]);
  assert.deepEqual(widths, [390, 390]);
  await player.keys("F1");
  await player.picture("inspector-phone");
  await player.keys("F1");
  await player.drop("game.glb");
  await player.says("Playing game.glb.");
  await player.frames(5);
  await player.click([195, 100]);
  await player.picture("isle-phone");
  assert.deepEqual(player.errors, []);
});

test("progress shows while the player loads", async (t) => {
  const before = () => {
    new MutationObserver(() => {
      const share = document.querySelector("progress")?.position ?? 0;
      if (share > 0 && share < 1) document.body.dataset.partly = String(document.querySelector("progress")?.checkVisibility());
    }).observe(document, { subtree: true, attributeFilter: ["value"] });
  };
  const player = await Player.open(t, "turnstile", { device: DESKTOP, before });
  await player.says("Playing turnstile.");
  assert.equal(await player.page.getAttribute("body", "data-partly"), "true");
  assert.ok(await player.page.isHidden("#loading"));
});

test("a missing or broken file gets a message, in which names stay text", async (t) => {
  const name = "<img src=x onerror=alert(1)>";
  writeFileSync(join(folder, "100% #1?.ron"), `(entities: [(maps: "${name}")])`);
  writeFileSync(join(folder, "cut.glb"), readFileSync(join(folder, "game.glb")).subarray(0, 999));
  const cases = [
    ["absent.ron", "cannot read `absent.ron`: the site has no such file"],
    ["cut.glb", "cut.glb"],
    ["100% #1?.ron", name],
  ];
  for (const [scene = "", message = ""] of cases) {
    const player = await Player.open(t, scene);
    await player.says(message);
    assert.doesNotMatch(await player.page.innerText("body"), /Playing/);
    assert.equal(await player.page.locator("img").count(), 0);
    await player.picture("broken");
    await player.page.close();
  }
});

test("a scene on another site is refused", async (t) => {
  const other = await serve();
  t.after(other.close);
  const address = (site.elsewhere = `${other.origin}/counter.ron`);
  const schemeless = address.replace("http:", "");
  for (const scene of [address, schemeless, schemeless.replaceAll("/", "\\"), ` ${address}`, "data:,()"]) {
    await (await Player.open(t, scene)).says("?scene= takes the path of a file on this site");
  }
  await (await Player.open(t, "away.ron")).says("cannot read `away.ron`");
  assert.deepEqual(other.requests, []);
});

test("a browser without WebGL is told so", async (t) => {
  const before = () => void (HTMLCanvasElement.prototype.getContext = () => null);
  await (await Player.open(t, null, { before })).says("needs WebGL 2");
});
