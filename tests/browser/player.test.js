// The report of `rookery analyse --player`.

import assert from "node:assert/strict";
import { analyse, testOnBoth } from "./browser.js";
import { address, follow, link, sees } from "./reader.js";

const game = (opening, rest) => `[White "Ann"] [Black "Bob"] [Opening "${opening}"] ${rest}\n`;
const SHORT = "1. e4 {[%clk 0:03:00]} e5 1-0";
const SOUND = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 8. c3 O-O 9. h3 Na5 10. Bc2 c5 1/2-1/2";
const FORKED = '[FEN "8/5ppp/6k1/8/3n4/8/5PPP/R3K3 w - - 0 1"] 1. h3 *';
// Only the two openings that are played least have moves enough to be judged, and the last of them has the errors.
const GAMES = [
  ...Array.from({ length: 13 * 4 }, (_, index) => game(`Short ${index % 13}`, SHORT)),
  ...Array(3).fill(game("Sound", SOUND)),
  ...Array(3).fill(game("Wild", SOUND.replace("9. h3 Na5 10. Bc2", "9. Nxe5 Nxe5 10. Qh5"))),
  game("Ending", FORKED),
];
analyse("player.pgn --player Ann --output player.html", { "player.pgn": GAMES.join("") });

const chart = (page, title) => page.locator(".chart", { has: page.getByRole("heading", { name: title }) });

testOnBoth("the report has every group and every game, and says which groups are too small", "player.html#player", async (page) => {
  assert.deepEqual(await page.locator(".chart h3").allInnerTexts(), ["Game by game", "By motif", "By phase", "By colour", "By time left", "By opening"]);
  await sees(page, "2 to 5 minutes");
  await sees(page, "in 59 games, 1 unfinished");
  const openings = chart(page, "By opening");
  assert.equal(await openings.locator("tr:has(td)").count(), 16);
  assert.equal(await openings.getByText("too few to judge").count(), 14);
  assert.equal(await openings.locator("p").innerText(), "Least accurate of those with enough moves: Wild, as White.");
  assert.equal(await chart(page, "By phase").locator("p").innerText(), "There are too few moves to compare these.");
  await follow(page.locator(".plot circle").last());
  assert.equal(await address(page), "#game-59");
});

testOnBoth("a motif leads to the mistakes that it counts", "player.html#player", async (page) => {
  const fork = chart(page, "By motif").locator("tr", { has: link(page, "Fork") });
  assert.deepEqual(await fork.locator("td").allTextContents(), ["1", "0"]);
  await follow(link(page, "Fork"));
  await sees(page, "1 of 59 games");
  assert.deepEqual(await page.locator(".error-card .who").allTextContents(), ["Ann against Bob, game 59 · Fork"]);
});
