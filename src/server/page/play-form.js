// The form that starts a game against the engine. It remembers the last choices.

import { html, setText } from "../../web/dom.js";
import { recall, remember } from "../../web/storage.js";
import { SIDES } from "./clocks.js";
import { choice, labelled } from "./fields.js";

/** @import { Child } from "../../web/dom.js" */
/** @import { Connection } from "./connection.js" */

const TIME_CONTROLS = ["1+0", "2+1", "3+0", "3+2", "5+0", "5+3", "10+0", "10+5", "15+10", "30+0", "30+20", "90+30"];
const ELO_STEP = 100;
const USUAL_ELO = 1500;

/** @param {Connection} server */
export function playForm(server) {
  const { personalities, elo: [lowest, highest] } = server.state.offer;
  const groups = [...new Set(personalities.map(({ group }) => group))].map((label) =>
    html("optgroup", { label }, personalities.filter(({ group }) => group === label).map(({ name }) => choice(name, name))),
  );
  const steps = Array.from({ length: Math.floor(highest / ELO_STEP) + 1 }, (_, index) => index * ELO_STEP);
  const levels = [lowest, ...steps.filter((elo) => elo > lowest && elo < highest), highest].map((elo) => choice(String(elo), `${elo} Elo`));

  const personality = rememberedSelect("personality", "", [choice("", "Rookery"), ...groups]);
  const level = rememberedSelect("level", String(USUAL_ELO), [choice("", "No limit"), ...levels]);
  const side = rememberedSelect("side", "white", [choice("white", "White"), choice("black", "Black"), choice("", "At random")]);
  const clock = rememberedSelect("clock", "10+5", [choice("", "None"), ...TIME_CONTROLS.map((control) => choice(control, control.replace("+", " min + ") + " s"))]);
  const start = html("select", {}, choice("", "The usual position"), choice("here", "The position on the board"));
  const description = html("p", { class: "muted caption" });
  const describe = () => setText(description, personalities.find(({ name }) => name === personality.value)?.description ?? "");
  describe();

  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const human = SIDES.find((name) => name === side.value) ?? SIDES[Math.floor(2 * Math.random())];
    const elo = level.value ? Number(level.value) : null;
    server.send({ do: "play", human, personality: personality.value || null, elo, clock: clock.value || null, fromHere: start.value === "here" });
  };
  return html(
    "form",
    { class: "card stack play-form", onsubmit, onchange: describe },
    html("h2", {}, "New game"),
    labelled("Opponent", personality),
    description,
    labelled("Level", level),
    labelled("I play", side),
    labelled("Clock", clock),
    labelled("Start from", start),
    html("button", { class: "button primary" }, "Start the game"),
  );
}

/**
 * @param {string} name
 * @param {string} usual the value until the reader has chosen one
 * @param {Child[]} options
 */
function rememberedSelect(name, usual, options) {
  // The value has a prefix, since an empty one would be forgotten.
  const select = html("select", { onchange: () => remember(`play ${name}`, `=${select.value}`) }, options);
  select.value = (recall(`play ${name}`) || `=${usual}`).slice(1);
  select.selectedIndex = Math.max(0, select.selectedIndex);
  return select;
}
