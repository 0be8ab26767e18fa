// Paints the top of the board: its wooden squares, its frame and the coordinates.

import { squareName } from "../../../web/position.js";
import { BOARD_REACH, centreOf } from "./space.js";

const TEXTURE_PIXELS = 1152;
const WOODS = { light: "#dfc398", dark: "#9f7250", frame: "#4a2e1e", inlay: "#ead7b4" };
const STREAKS_PER_SQUARE = 46;
/** From the middle of the board to the coordinates. */
const COORDINATE_REACH = 4.24;

/** A canvas that covers the board and its frame, and is painted in the board's space. */
export function boardCanvas() {
  const canvas = Object.assign(document.createElement("canvas"), { width: TEXTURE_PIXELS, height: TEXTURE_PIXELS });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const scale = TEXTURE_PIXELS / (2 * BOARD_REACH);
  context.setTransform(scale, 0, 0, -scale, TEXTURE_PIXELS / 2, TEXTURE_PIXELS / 2);
  return context;
}

/**
 * A number from 0 to 1 that looks random, but gives the same grain each time.
 * @param {number} seed
 */
const scatter = (seed) => Math.abs(43_758.5 * Math.sin(12.99 * seed)) % 1;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} square
 */
function paintSquare(context, square) {
  const [x, y] = centreOf(square);
  const isDark = (square + (square >> 3)) % 2 === 0;
  context.save();
  context.translate(x, y);
  context.fillStyle = isDark ? WOODS.dark : WOODS.light;
  context.fillRect(-0.5, -0.5, 1, 1);
  // As on an inlaid board, the grain of the two woods lies crosswise.
  if (isDark) context.transform(0, 1, 1, 0, 0, 0);
  for (let streak = 0; streak < STREAKS_PER_SQUARE; streak++) {
    const [place, width, depth] = [0, 1, 2].map((index) => scatter(3 * (square * STREAKS_PER_SQUARE + streak) + index));
    const breadth = 0.005 + 0.07 * width ** 4;
    context.fillStyle = `rgb(90 45 10 / ${depth * (isDark ? 0.09 : 0.05)})`;
    context.fillRect(place * (1 - breadth) - 0.5, -0.5, breadth, 1);
  }
  context.restore();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} side the azimuth from which the coordinates are upright
 */
function paintCoordinates(context, side) {
  /** @type {(text: string, x: number, y: number) => void} */
  const write = (text, x, y) => {
    context.save();
    context.translate(x, y);
    context.rotate(side);
    // Browsers round or refuse fonts of less than a pixel.
    context.scale(0.01, -0.01);
    context.fillText(text, 0, 0);
    context.restore();
  };
  Object.assign(context, { fillStyle: WOODS.inlay, font: "600 29px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  for (let index = 0; index < 8; index++) {
    const [file, rank] = squareName(9 * index);
    for (const edge of [-COORDINATE_REACH, COORDINATE_REACH]) {
      write(file, index - 3.5, edge);
      write(rank, edge, index - 3.5);
    }
  }
}

/** @param {number} side the azimuth from which the coordinates are upright */
export function paintVeneer(side) {
  const context = boardCanvas();
  for (const [wood, reach] of /** @type {const} */ ([["frame", BOARD_REACH], ["inlay", 4.04], ["frame", 4.02]])) {
    context.fillStyle = WOODS[wood];
    context.fillRect(-reach, -reach, 2 * reach, 2 * reach);
  }
  for (let square = 0; square < 64; square++) paintSquare(context, square);
  paintCoordinates(context, side);
  return context.canvas;
}
