// Draws a frame: the shadow map, the board, the shade round the pieces' feet, and the pieces.

import { isWhitePiece } from "../../../web/position.js";
import { axesFrom } from "./camera.js";
import { Program, createShadowMap, createTexture, uploadMesh, uploadPicture } from "./gpu.js";
import { slab, tile } from "./lathe.js";
import { footRadiusOf, meshOf } from "./pieces.js";
import { SHADERS } from "./shaders.js";
import { paintVeneer } from "./veneer.js";

/** @import { Camera } from "./camera.js" */
/** @import { Uniforms } from "./gpu.js" */
/** @import { Marks } from "./marks.js" */
/** @import { Mesh } from "./mesh.js" */
/** @import { Vector } from "./space.js" */

/**
 * A piece where it is to be seen, which is off its square while it slides or is carried.
 * @typedef {{piece: string, square: number, place: Vector, facing: number}} Figure
 */

const TEXTURE_UNITS = { shadows: 0, veneer: 1, tints: 2, signs: 3 };
const SHADOW_MAP_PIXELS = 1024;
/** The lamp hangs over the reader's left shoulder and follows the camera, so that every side is well lit. */
const LAMP_ANGLES = { azimuth: -0.95, elevation: 0.88 };
const BOXWOOD = [1, 0.95, 0.84];
const EBONY = [0.2, 0.17, 0.155];
const BOARD_MESH = slab(440, [[0, -30], [10, -30, 2], [10, -13, 3], [6, -11, 1], [6, 0, 5], [0, 0]]);
const FOOT_TILE = tile(56);

export class Renderer {
  #gl;
  #programs;
  #shadowMap;
  /** @type {Map<Mesh, () => void>} */
  #uploaded = new Map();
  /** @type {number | undefined} */
  #veneerSide;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.#gl = gl;
    this.#programs = Object.fromEntries(Object.entries(SHADERS).map(([name, sources]) => [name, new Program(gl, sources)]));
    this.#shadowMap = createShadowMap(gl, TEXTURE_UNITS.shadows, SHADOW_MAP_PIXELS);
    for (const unit of [TEXTURE_UNITS.veneer, TEXTURE_UNITS.tints, TEXTURE_UNITS.signs]) createTexture(gl, unit);
    gl.enable(gl.CULL_FACE);
    gl.enable(gl.DEPTH_TEST);
    // The contact shadows darken the board and leave its opacity alone.
    gl.blendFuncSeparate(gl.ZERO, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE);
  }

  /** @param {Marks} marks */
  setMarks({ tints, signs }) {
    uploadPicture(this.#gl, TEXTURE_UNITS.tints, tints.canvas);
    uploadPicture(this.#gl, TEXTURE_UNITS.signs, signs.canvas);
  }

  /**
   * @param {Camera} camera
   * @param {Figure[]} figures
   */
  render({ azimuth, side, eye, axes, middle, field }, figures) {
    const gl = this.#gl;
    const { shadowMap, board, contactShadow, piece } = this.#programs;
    if (side !== this.#veneerSide) uploadPicture(gl, TEXTURE_UNITS.veneer, paintVeneer(side));
    this.#veneerSide = side;
    const lampAxes = axesFrom(azimuth + LAMP_ANGLES.azimuth, LAMP_ANGLES.elevation).flat();
    const view = { ...TEXTURE_UNITS, eye, axes: axes.flat(), middle, field, lampAxes, place: [0, 0, 0], facing: 0 };
    for (const program of Object.values(this.#programs)) program.use(view);

    this.#begin(this.#shadowMap, SHADOW_MAP_PIXELS);
    this.#drawPieces(shadowMap, figures);

    this.#begin(null, gl.drawingBufferWidth);
    this.#draw(board, BOARD_MESH, {});
    gl.disable(gl.DEPTH_TEST);
    gl.enable(gl.BLEND);
    for (const figure of figures) this.#draw(contactShadow, FOOT_TILE, { place: figure.place.with(2, 0), radius: footRadiusOf(figure.piece) });
    gl.disable(gl.BLEND);
    gl.enable(gl.DEPTH_TEST);
    this.#drawPieces(piece, figures);
  }

  /**
   * @param {WebGLFramebuffer | null} framebuffer null for the canvas
   * @param {number} pixels
   */
  #begin(framebuffer, pixels) {
    const gl = this.#gl;
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.viewport(0, 0, pixels, pixels);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  }

  /**
   * @param {Program} program
   * @param {Figure[]} figures
   */
  #drawPieces(program, figures) {
    for (const { piece, place, facing } of figures) this.#draw(program, meshOf(piece), { place, facing, wood: isWhitePiece(piece) ? BOXWOOD : EBONY });
  }

  /**
   * @param {Program} program
   * @param {Mesh} mesh
   * @param {Uniforms} uniforms
   */
  #draw(program, mesh, uniforms) {
    const drawMesh = this.#uploaded.get(mesh) ?? uploadMesh(this.#gl, mesh);
    this.#uploaded.set(mesh, drawMesh);
    program.use(uniforms);
    drawMesh();
  }
}
