"use strict";
// The selector keeps the pawn from being drawn as an emoji.
const PIECES = { k: "♚", q: "♛", r: "♜", b: "♝", n: "♞", p: "♟\uFE0E" };
const studies = [...document.querySelectorAll(".study")];
let active = studies[0];

function drawBoard(board, fen, move) {
  const letters = fen.split(" ")[0].replace(/\d/g, (empty) => ".".repeat(empty)).replaceAll("/", "");
  board.replaceChildren(...[...letters].map((letter, index) => {
    const [file, row] = [index % 8, index >> 3];
    const square = document.createElement("div");
    square.textContent = PIECES[letter.toLowerCase()] ?? "";
    square.classList.toggle("dark", (file + row) % 2 === 1);
    square.classList.toggle("white", letter !== letter.toLowerCase());
    square.classList.toggle("moved", move.includes("abcdefgh"[file] + (8 - row)));
    square.dataset.name = (row === 7 ? "abcdefgh"[file] : "") + (file === 0 ? 8 - row : "");
      return square;
  }));
  board.setAttribute("aria-label", fen);
}

function show(study, ply) {
  const moves = study.querySelector(".moves");
  const buttons = moves.querySelectorAll("button");
  const button = buttons[Math.max(0, Math.min(ply, buttons.length - 1))];
  moves.querySelector(".current")?.classList.remove("current");
  button.classList.add("current");
  if (button.offsetTop < moves.scrollTop || button.offsetTop + button.offsetHeight > moves.scrollTop + moves.clientHeight) {
    moves.scrollTop = button.offsetTop - moves.clientHeight / 2;
  }
  drawBoard(study.querySelector(".board"), button.dataset.fen, button.dataset.move ?? "");
  study.querySelector(".engine").textContent = button.dataset.line;
  study.querySelector(".fen").textContent = button.dataset.fen;
  study.querySelector(".cursor")?.setAttribute("transform", `translate(${button.dataset.ply})`);
}

for (const study of studies) {
  show(study, 0);
  study.addEventListener("click", (event) => {
    active = study;
    const ply = event.target.closest("[data-ply]")?.dataset.ply;
    if (ply) show(study, Number(ply));
    if (event.target.matches(".flip")) study.querySelector(".board").classList.toggle("flipped");
    press(event.target.dataset.key);
  });
}

// Returns whether the key means anything.
function press(key) {
  const step = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[key];
  if (step) show(active, Number(active.querySelector(".current").dataset.ply) + step);
  return Boolean(step);
}

document.addEventListener("keydown", (event) => {
  if (active && !event.altKey && !event.ctrlKey && !event.metaKey && press(event.key)) event.preventDefault();
});
