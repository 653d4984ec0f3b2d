// Draws meshes with WebGL 2.

import { between, dot } from "#algebra";
import { darkness, resize, themed } from "#dom";
import { floats, indices } from "#numbers";

/** @import {Camera} from "#camera" */
/** @import {Solid} from "#rig" */
/** @import {MeshData} from "#types" */
/** @typedef {{array: WebGLVertexArrayObject, buffers: WebGLBuffer[], corners: number, ends: number}} Uploaded */
/** @typedef {{mark: number, floor: number, isSeeThrough: boolean}} Look The size of a mark, and the height of the floor. */

const VERTEX = `#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 bulge;
uniform mat4x3 place;
uniform float girth;
uniform vec2 lens; // the view's height over its width, and its convergence
uniform vec4 floorPlane; // zero, unless this is a shadow
out vec3 facing;
void main() {
  mat3 axes = mat3(normalize(place[0]), normalize(place[1]), normalize(place[2]));
  vec3 stretch = vec3(length(place[0]), length(place[1]), length(place[2]));
  vec3 at = place * vec4(position, 1) + axes * bulge * girth;
  at -= floorPlane.xyz * (dot(at, floorPlane.xyz) - floorPlane.w);
  facing = axes * normalize(girth > 0.0 ? normal : normal / stretch);
  float depth = 1.0 - at.z * lens.y;
  gl_Position = vec4(2.0 * at.x * lens.x, 2.0 * at.y, lens.y > 0.0 ? depth - 0.04 : 0.0, depth);
}`;

const FRAGMENT = `#version 300 es
precision highp float;
in vec3 facing;
uniform vec4 paint;
uniform bool isLit;
out vec4 colour;
void main() {
  vec3 normal = normalize(facing.z < 0.0 ? -facing : facing);
  float key = max(dot(normal, vec3(-0.36, 0.6, 0.714)), 0.0);
  float gloss = pow(max(dot(normal, vec3(-0.194, 0.324, 0.926)), 0.0), 40.0);
  vec3 lit = paint.rgb * (0.6 + 0.45 * key + 0.15 * normal.z) + 0.03 + 0.1 * key + 0.16 * gloss;
  colour = vec4(min(isLit ? lit : paint.rgb, 1.0), 1) * paint.a;
}`;

/**
 * The colours that stand for ink and for paper.
 * @type {Record<string, string>}
 */
const THEMED = { "#232328": "ink", "#ffffff": "paper" };

export class Renderer {
  /**
   * By their data, since most meshes are the same from one run to the next.
   * @type {Map<string, Uploaded>}
   */
  #uploaded = new Map();
  /** @type {Uploaded[]} */
  #meshes = [];
  #gl;
  #uniforms;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.#gl = gl;
    const program = gl.createProgram();
    for (const [kind, source] of new Map([
      [gl.VERTEX_SHADER, VERTEX],
      [Number(gl.FRAGMENT_SHADER), FRAGMENT],
    ])) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    gl.useProgram(program);
    const names = ["place", "girth", "lens", "floorPlane", "paint", "isLit"];
    this.#uniforms = Object.fromEntries(names.map((name) => [name, gl.getUniformLocation(program, name)]));
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.stencilFunc(gl.EQUAL, 0, 0xff);
    gl.stencilOp(gl.KEEP, gl.KEEP, gl.INCR);
    // Faces lie a little behind their edges.
    gl.enable(gl.POLYGON_OFFSET_FILL);
    gl.polygonOffset(1, 2);
  }

  /** @param {MeshData[]} meshes */
  load(meshes) {
    const earlier = this.#uploaded;
    this.#uploaded = new Map();
    this.#meshes = meshes.map((mesh) => {
      const key = Object.values(mesh).join();
      const uploaded = earlier.get(key) ?? this.#uploaded.get(key) ?? this.#upload(mesh);
      earlier.delete(key);
      this.#uploaded.set(key, uploaded);
      return uploaded;
    });
    for (const { array, buffers } of earlier.values()) {
      this.#gl.deleteVertexArray(array);
      buffers.forEach((buffer) => this.#gl.deleteBuffer(buffer));
    }
  }

  /**
   * @param {MeshData} mesh
   * @returns {Uploaded}
   */
  #upload({ positions, normals, bulges, triangles, edges }) {
    const [gl, array] = [this.#gl, this.#gl.createVertexArray()];
    gl.bindVertexArray(array);
    const size = floats(normals).length;
    const buffers = [positions, normals, bulges].map((packed, location) => {
      const buffer = gl.createBuffer();
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.bufferData(gl.ARRAY_BUFFER, packed ? floats(packed) : new Float32Array(size), gl.STATIC_DRAW);
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, 3, gl.FLOAT, false, 0, 0);
      return buffer;
    });
    const [corners, ends, order] = [indices(triangles), indices(edges), gl.createBuffer()];
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, order);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint32Array([...corners, ...ends]), gl.STATIC_DRAW);
    return { array, buffers: [...buffers, order], corners: corners.length, ends: ends.length };
  }

  /**
   * @param {Solid[]} solids
   * @param {Camera} camera
   * @param {Look} look
   */
  draw(solids, camera, look) {
    const [gl, uniforms] = [this.#gl, this.#uniforms];
    resize(/** @type {HTMLCanvasElement} */ (gl.canvas), camera.size);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
    gl.disable(gl.DEPTH_TEST);
    gl.uniform2f(uniforms.lens, camera.size[1] / camera.size[0], camera.convergence);
    const seen = solids.map((solid) => ({ ...solid, seen: camera.seen(solid.place) }));
    /**
     * @param {(typeof seen)[number]} solid
     * @param {number[]} faces
     * @param {number[] | null} edges
     * @param {boolean} isLit
     */
    const paint = (solid, faces, edges, isLit) => {
      const { array, corners, ends } = this.#meshes[solid.mesh];
      gl.bindVertexArray(array);
      gl.uniformMatrix4x3fv(uniforms.place, false, solid.seen);
      gl.uniform1f(uniforms.girth, (solid.girth * look.mark) / camera.height);
      gl.uniform1i(uniforms.isLit, Number(isLit));
      gl.uniform4fv(uniforms.paint, faces);
      gl.drawElements(gl.TRIANGLES, corners, gl.UNSIGNED_INT, 0);
      if (!edges || ends === 0) return;
      gl.uniform1i(uniforms.isLit, 0);
      gl.uniform4fv(uniforms.paint, edges);
      gl.drawElements(gl.LINES, ends, gl.UNSIGNED_INT, 4 * corners);
    };
    if (camera.isFlat) {
      const [marks, tints] = [true, false].map((isMark) =>
        seen.filter((solid) => (solid.finish === "mark") === isMark),
      );
      tints.forEach((solid) =>
        paint(solid, rgba(solid.colour, solid.finish === "wall" ? 0.3 : 0.16), rgba(solid.colour, 1), false),
      );
      marks.forEach((solid) => paint(solid, rgba(solid.colour, 1), null, false));
      return;
    }
    /**
     * @param {Solid} solid
     * @returns {boolean}
     */
    const isOpaque = ({ finish }) => finish === "mark" || (finish === "shape" && !look.isSeeThrough);
    const opaque = seen.filter(isOpaque);
    if (dot(camera.axes[2], camera.zenith) > 0) {
      // The stencil darkens each pixel of the shadows only once.
      gl.enable(gl.STENCIL_TEST);
      const level = (look.floor - dot(camera.target, camera.zenith)) / camera.height;
      gl.uniform4f(uniforms.floorPlane, ...camera.heading(camera.zenith), level);
      opaque.forEach((solid) => paint(solid, [0, 0, 0, darkness.matches ? 0.4 : 0.11], null, false));
      gl.uniform4f(uniforms.floorPlane, 0, 0, 0, 0);
      gl.disable(gl.STENCIL_TEST);
    }
    gl.enable(gl.DEPTH_TEST);
    opaque.forEach((solid) => paint(solid, rgba(solid.colour, 1), [0, 0, 0, 0.45], true));
    gl.depthMask(false);
    const clear = seen.filter((solid) => !isOpaque(solid));
    clear.sort((a, b) => dot(between(b.place[3], a.place[3]), camera.axes[2]));
    clear.forEach((solid) =>
      paint(solid, rgba(solid.colour, solid.finish === "shape" ? 0.25 : 0.13), rgba(solid.colour, 0.8), true),
    );
  }
}

/**
 * On dark paper it is lightened.
 * @param {string} colour
 * @param {number} opacity
 * @returns {number[]}
 */
function rgba(colour, opacity) {
  const name = THEMED[colour];
  const [digits, lift] = [name ? themed(name) : colour, darkness.matches && !name ? 0.18 : 0];
  return [
    ...[1, 3, 5].map((first) => lift + ((1 - lift) * parseInt(digits.slice(first, first + 2), 16)) / 255),
    opacity,
  ];
}
