// The 3D view, in WebGL 2. A frame is begin, then any of map, add and cloud, then finish.
import { resize } from '../dom.js';
import { channels, colors } from '../theme.js';
import { CLOUD, MAP, SOLIDS } from './shaders.js';

/** @typedef {import('./forms.js').Form} Form */

/** Numbers for one instance of a form: three axes, a place and a colour. */
const COPY = 16;

export class Renderer {
  #gl;
  #canvas;
  /** @type {Map<string[], WebGLProgram>} */
  #programs = new Map();
  /** @type {WeakMap<Float32Array, WebGLBuffer>} what has been sent to the graphics card */
  #buffers = new WeakMap();
  /** @type {WebGLBuffer | null} for what changes with every frame */
  #scratch = null;
  /** @type {Map<Form, number[]>[]} the frame's copies: opaque ones, then those that show what is behind */
  #layers = [new Map(), new Map()];
  /** @type {Map<string, number[]>} */
  #paints = new Map();
  /** @type {number[]} */
  #view = [];
  /** @type {number[]} */
  #eye = [];

  /** Gives null if the browser has no WebGL 2. @param {HTMLCanvasElement} canvas @param {() => void} redraw */
  static open(canvas, redraw) {
    const gl = canvas.getContext('webgl2', { alpha: false });
    return gl && new Renderer(canvas, gl, redraw);
  }

  /** @param {HTMLCanvasElement} canvas @param {WebGL2RenderingContext} gl @param {() => void} redraw */
  constructor(canvas, gl, redraw) {
    this.#canvas = canvas;
    this.#gl = gl;
    // A laptop that sleeps or changes graphics cards loses all that was sent.
    canvas.addEventListener('webglcontextlost', event => event.preventDefault());
    canvas.addEventListener('webglcontextrestored', () => {
      this.#programs.clear();
      this.#buffers = new WeakMap();
      this.#scratch = null;
      redraw();
    });
  }

  /** @param {import('../camera.js').Camera} camera */
  begin(camera) {
    const gl = this.#gl, [red, green, blue] = channels(colors.void);
    resize(this.#canvas, camera.width, camera.height);
    this.#view = camera.matrix();
    this.#eye = camera.eye;
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.clearColor(red, green, blue, 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  }

  /**
   * @param {Float32Array} corners x, y, z; they must not change @param {number} cut the height above which nothing shows
   * @param {number} floor the height of the corners that is drawn as 0
   */
  map(corners, cut, floor) {
    const gl = this.#gl, uniform = this.#use(MAP);
    gl.uniform1f(uniform('cut'), cut);
    gl.uniform1f(uniform('floorHeight'), floor);
    gl.uniform4fv(uniform('floorPaint'), channels(colors.floor));
    gl.uniform4fv(uniform('gridPaint'), channels(colors.line));
    gl.uniform4fv(uniform('wallPaint'), channels(colors.wall));
    this.#bindLasting(corners);
    this.#point(0, [3], 0);
    gl.drawArrays(gl.TRIANGLES, 0, corners.length / 3);
  }

  /** @param {Float32Array} points x, y, z */
  cloud(points) {
    const gl = this.#gl, uniform = this.#use(CLOUD);
    gl.uniform3fv(uniform('eye'), this.#eye);
    gl.uniform1f(uniform('size'), (points.length > 3 * 5000 ? 2 : 3.5) * devicePixelRatio);
    gl.uniform4fv(uniform('lowPaint'), channels(colors.scan));
    this.#bindPassing(points);
    this.#point(0, [3], 0);
    gl.drawArrays(gl.POINTS, 0, points.length / 3);
  }

  /** @param {Form} form @param {number[]} place @param {number[]} axes @param {number[]} size along each axis @param {string} color */
  add(form, place, axes, size, color) {
    let paint = this.#paints.get(color);
    if (!paint) this.#paints.set(color, paint = channels(color));
    const layer = this.#layers[paint[3] < 1 ? 1 : 0];
    let copies = layer.get(form);
    if (!copies) layer.set(form, copies = []);
    // A flat shape keeps a trace of thickness, or its faces would have no direction.
    for (let i = 0; i < 9; i++) copies.push(axes[i] * (size[Math.floor(i / 3)] || 1e-4));
    copies.push(place[0], place[1], place[2], paint[0], paint[1], paint[2], paint[3]);
  }

  finish() {
    const gl = this.#gl;
    this.#use(SOLIDS);
    gl.enable(gl.CULL_FACE);
    this.#drawCopies(this.#layers[0]);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.depthMask(false);
    this.#drawCopies(this.#layers[1]);
    gl.depthMask(true);
    gl.disable(gl.BLEND);
    gl.disable(gl.CULL_FACE);
    for (let location = 1; location <= 6; location++) gl.disableVertexAttribArray(location);
  }

  /** @param {Map<Form, number[]>} layer */
  #drawCopies(layer) {
    for (const [form, copies] of layer) {
      this.#bindLasting(form);
      this.#point(0, [3, 3], 0);
      this.#bindPassing(new Float32Array(copies));
      this.#point(2, [3, 3, 3, 3, 4], 1);
      this.#gl.drawArraysInstanced(this.#gl.TRIANGLES, 0, form.length / 6, copies.length / COPY);
    }
    layer.clear();
  }

  /** Returns a function that finds the program's uniforms. @param {string[]} sources */
  #use(sources) {
    const gl = this.#gl, program = this.#programs.get(sources) ?? this.#link(sources);
    const uniform = (/** @type {string} */ name) => gl.getUniformLocation(program, name);
    gl.useProgram(program);
    gl.uniformMatrix4fv(uniform('view'), false, this.#view);
    return uniform;
  }

  /** @param {string[]} sources */
  #link(sources) {
    const gl = this.#gl, program = gl.createProgram();
    [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((kind, i) => {
      const shader = gl.createShader(kind);
      if (!shader) return; // the context is lost
      gl.shaderSource(shader, sources[i]);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) throw new Error(`a shader failed: ${gl.getProgramInfoLog(program)}`);
    this.#programs.set(sources, program);
    return program;
  }

  /** @param {Float32Array} data sent once */
  #bindLasting(data) {
    const gl = this.#gl, known = this.#buffers.get(data), buffer = known ?? gl.createBuffer();
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    if (known) return;
    gl.bufferData(gl.ARRAY_BUFFER, data, gl.STATIC_DRAW);
    this.#buffers.set(data, buffer);
  }

  /** @param {Float32Array} data sent now */
  #bindPassing(data) {
    const gl = this.#gl;
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#scratch ??= gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, data, gl.STREAM_DRAW);
  }

  /** Feeds attributes from the bound buffer. @param {number} first location @param {number[]} sizes @param {number} divisor 1 to advance by copy */
  #point(first, sizes, divisor) {
    const gl = this.#gl, stride = 4 * sizes.reduce((sum, size) => sum + size);
    let offset = 0;
    sizes.forEach((size, i) => {
      gl.enableVertexAttribArray(first + i);
      gl.vertexAttribPointer(first + i, size, gl.FLOAT, false, stride, offset);
      gl.vertexAttribDivisor(first + i, divisor);
      offset += 4 * size;
    });
  }
}
