// The little of WebGL 2 that the renderer needs: programs, meshes and textures.

/** @import { Mesh } from "./mesh.js" */

/** @typedef {Record<string, number | number[]>} Uniforms */

export class Program {
  #gl;
  #program;
  /** @type {Map<string, {type: number, location: WebGLUniformLocation | null}>} */
  #uniforms = new Map();

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {string[]} sources of the vertex and the fragment shader
   */
  constructor(gl, sources) {
    const program = gl.createProgram();
    this.#gl = gl;
    this.#program = program;
    const logs = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((type, index) => {
      const shader = gl.createShader(type);
      if (!shader) return "";
      gl.shaderSource(shader, sources[index]);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      return gl.getShaderInfoLog(shader);
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) {
      throw new Error(`This browser cannot draw the 3D board: ${logs.join("")}${gl.getProgramInfoLog(program)}`);
    }
    for (let index = 0; index < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); index++) {
      const uniform = gl.getActiveUniform(program, index);
      if (uniform) this.#uniforms.set(uniform.name, { type: uniform.type, location: gl.getUniformLocation(program, uniform.name) });
    }
  }

  /**
   * Makes this the current program, and sets those of the uniforms that it has.
   * @param {Uniforms} uniforms
   */
  use(uniforms) {
    const gl = this.#gl;
    gl.useProgram(this.#program);
    for (const [name, { type, location }] of this.#uniforms) {
      if (!(name in uniforms)) continue;
      const values = [uniforms[name]].flat();
      if (type === gl.FLOAT) gl.uniform1fv(location, values);
      else if (type === gl.FLOAT_VEC2) gl.uniform2fv(location, values);
      else if (type === gl.FLOAT_VEC3) gl.uniform3fv(location, values);
      else if (type === gl.FLOAT_MAT3) gl.uniformMatrix3fv(location, false, values);
      else gl.uniform1iv(location, values);
    }
  }
}

/**
 * Sends a mesh to the GPU, and returns a function that draws it with the current program.
 * @param {WebGL2RenderingContext} gl
 * @param {Mesh} mesh
 */
export function uploadMesh(gl, { vertices, indices }) {
  const vertexArray = gl.createVertexArray();
  gl.bindVertexArray(vertexArray);
  const attributes = [vertices.flatMap(({ point }) => point), vertices.flatMap(({ normal }) => normal), vertices.map(({ openness }) => openness)];
  attributes.forEach((values, location) => {
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(values), gl.STATIC_DRAW);
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, values.length / vertices.length, gl.FLOAT, false, 0, 0);
  });
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint32Array(indices), gl.STATIC_DRAW);
  return () => {
    gl.bindVertexArray(vertexArray);
    gl.drawElements(gl.TRIANGLES, indices.length, gl.UNSIGNED_INT, 0);
  };
}

/**
 * Gives a texture unit a texture of its own.
 * @param {WebGL2RenderingContext} gl
 * @param {number} unit
 */
export function createTexture(gl, unit) {
  const texture = gl.createTexture();
  gl.activeTexture(gl.TEXTURE0 + unit);
  gl.bindTexture(gl.TEXTURE_2D, texture);
  for (const wrap of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, wrap, gl.CLAMP_TO_EDGE);
  return texture;
}

/**
 * Fills a unit's texture with a picture, filtered so that it stays sharp at a slant.
 * @param {WebGL2RenderingContext} gl
 * @param {number} unit
 * @param {HTMLCanvasElement} picture
 */
export function uploadPicture(gl, unit, picture) {
  gl.activeTexture(gl.TEXTURE0 + unit);
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, picture);
  gl.generateMipmap(gl.TEXTURE_2D);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
  const anisotropy = gl.getExtension("EXT_texture_filter_anisotropic");
  if (anisotropy) gl.texParameterf(gl.TEXTURE_2D, anisotropy.TEXTURE_MAX_ANISOTROPY_EXT, 4);
}

/**
 * A framebuffer whose depths a shader can compare through a texture unit.
 * @param {WebGL2RenderingContext} gl
 * @param {number} unit
 * @param {number} pixels along each side
 */
export function createShadowMap(gl, unit, pixels) {
  const [texture, framebuffer] = [createTexture(gl, unit), gl.createFramebuffer()];
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT16, pixels, pixels);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, texture, 0);
  return framebuffer;
}
