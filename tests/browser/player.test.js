// The report of `rookery analyse --player`.

import assert from "node:assert/strict";
import { analyse, testOnBoth } from "./browser.js";
import { address, follow, sees } from "./reader.js";

const game = (opening, moves) => `[White "Ann"] [Black "Bob"] [Opening "${opening}"] ${moves}\n`;
const OPENINGS = Array.from({ length: 14 }, (_, index) => `Opening ${index + 1}`);
analyse("games.pgn --player Ann --output games.html", {
  "games.pgn": OPENINGS.map((opening) => game(opening, "1. e4 {[%clk 0:03:00]} e5 2. Nf3 1-0")).join(""),
});

const chart = (page, title) => page.locator(".chart", { has: page.getByRole("heading", { name: title }) });

testOnBoth("the player's report has its plots, with every group", "games.html#player", async (page) => {
  assert.deepEqual(await page.locator(".chart h3").allInnerTexts(), ["Game by game", "By motif", "By phase", "By colour", "By time left", "By opening"]);
  await sees(page, "2 to 5 minutes");
  assert.equal(await chart(page, "By opening").locator("tr:has(td)").count(), OPENINGS.length);
  await follow(page.locator(".plot circle").nth(2));
  assert.equal(await address(page), "#game-3");
});
