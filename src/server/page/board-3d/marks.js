// Paints what lies on the squares: the last move, check, the selection and its targets, arrows and rings.

import { svg } from "../../../web/dom.js";
import { BOARD_REACH, centreOf } from "./space.js";
import { boardCanvas } from "./veneer.js";

/** @import { Scene, Selection, Shape } from "../../../web/diagram.js" */

export class Marks {
  /** The colours of whole squares. */
  tints = boardCanvas();
  /** The targets, arrows and rings, which show faintly through a piece that stands before them. */
  signs = boardCanvas();
  #styled;

  /** @param {SVGElement} styled an element in which the classes of board.css apply */
  constructor(styled) {
    this.#styled = styled;
  }

  /**
   * @param {Scene} scene
   * @param {Selection | undefined} selection
   * @param {number | undefined} landing the square under the carried piece
   */
  paint({ position, last, shapes = [] }, selection, landing) {
    for (const context of [this.tints, this.signs]) context.clearRect(-BOARD_REACH, -BOARD_REACH, 2 * BOARD_REACH, 2 * BOARD_REACH);
    for (const square of last?.before.squaresOf(last.move.uci) ?? []) this.#tint(square, "last");
    if (selection) this.#tint(selection.square, "selected");
    if (landing !== undefined && selection?.targets.includes(landing)) this.#tint(landing, "selected");
    if (last && /[+#]/.test(last.move.san)) this.#fill(this.tints, position.king, "check", disc(0.5));
    for (const square of selection?.targets ?? []) this.#fill(this.signs, square, "target", position.pieces[square] ? disc(0.5, 0.4) : disc(0.15));
    for (const shape of shapes) this.#shape(shape);
  }

  /**
   * @param {number} square
   * @param {string} kind
   */
  #tint(square, kind) {
    this.#fill(this.tints, square, kind, new Path2D("M-.5 -.5h1v1h-1z"));
  }

  /** @param {Shape} shape */
  #shape({ squares, kind, weight = 1 }) {
    if (squares.length === 0) return;
    const [from, to] = squares.map(centreOf);
    if (!to) return this.#fill(this.signs, squares[0], `arrow ${kind}`, disc(0.49, 0.41));
    const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    const tip = Math.hypot(dx, dy) - 0.12;
    const [shaft, barb, neck] = [0.08 * weight, 0.08 + 0.15 * weight, tip - 0.12 - 0.24 * weight];
    const arrow = new Path2D(`M.3 ${-shaft}H${neck}V${-barb}L${tip} 0L${neck} ${barb}V${shaft}H.3z`);
    this.#fill(this.signs, squares[0], `arrow ${kind}`, arrow, Math.atan2(dy, dx));
  }

  /**
   * Fills a path, whose origin is a square's centre, with the colour that the flat diagram gives the classes.
   * @param {CanvasRenderingContext2D} context
   * @param {number} square
   * @param {string} classes
   * @param {Path2D} path
   */
  #fill(context, square, classes, path, angle = 0) {
    const sample = this.#styled.appendChild(svg("path", { class: classes }));
    const { fill, color, opacity } = getComputedStyle(sample);
    const [x, y] = centreOf(square);
    context.save();
    Object.assign(context, { fillStyle: fill === "currentcolor" ? color : fill, globalAlpha: Number(opacity) });
    context.translate(x, y);
    context.rotate(angle);
    context.fill(path, "evenodd");
    context.restore();
    sample.remove();
  }
}

/** @param {number[]} radii a second one makes a hole */
function disc(...radii) {
  const path = new Path2D();
  for (const radius of radii) {
    path.moveTo(radius, 0);
    path.arc(0, 0, radius, 0, 2 * Math.PI);
  }
  return path;
}
