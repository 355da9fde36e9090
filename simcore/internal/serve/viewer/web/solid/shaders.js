// The 3D view's three programs, each as its vertex and its fragment shader.

const COMMON = `#version 300 es
precision highp float;
uniform mat4 view;
// Directional and ambient light. Level faces keep their own colour, so they match the top view.
float light(vec3 normal) {
  return 0.72 + 0.08 * normal.z + 0.25 * dot(normal, vec3(-0.45, -0.4, 0.8));
}
`;

/** Instances of a form, each with its own axes, place and colour. */
export const SOLIDS = [`${COMMON}
layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 normal;
layout(location = 2) in mat3 axes;
layout(location = 5) in vec3 place;
layout(location = 6) in vec4 paint;
out vec4 lit;
void main() {
  gl_Position = view * vec4(axes * corner + place, 1);
  lit = vec4(paint.rgb * light(normalize(axes * normal)), paint.a);
}`, `${COMMON}
in vec4 lit;
out vec4 pixel;
void main() { pixel = lit; }`];

/** A map's bare triangles, seen from both sides, up to the height of a cut. */
export const MAP = [`${COMMON}
layout(location = 0) in vec3 corner;
uniform float floorHeight;
out vec3 at;
void main() {
  at = corner - vec3(0, 0, floorHeight);
  gl_Position = view * vec4(at, 1);
}`, `${COMMON}
uniform vec4 floorPaint, gridPaint, wallPaint;
uniform float cut;
in vec3 at;
out vec4 pixel;
void main() {
  vec3 normal = normalize(cross(dFdx(at), dFdy(at)));
  vec2 pixelSize = fwidth(at.xy), toLine = abs(fract(at.xy + 0.5) - 0.5) / pixelSize;
  if (at.z > cut) discard;
  if (abs(at.z) < 0.025 && normal.z > 0.7) {
    float line = (1.0 - min(min(toLine.x, toLine.y), 1.0)) * (1.0 - smoothstep(0.1, 0.3, length(pixelSize)));
    pixel = mix(floorPaint, gridPaint, line);
  } else {
    pixel = vec4(wallPaint.rgb * light(normal) * mix(0.84, 1.1, smoothstep(0.0, 2.0, at.z)), 1);
  }
}`];

/** A point cloud, coloured by height. */
export const CLOUD = [`${COMMON}
layout(location = 0) in vec3 corner;
uniform vec3 eye;
uniform float size;
out float height;
void main() {
  height = corner.z;
  // A little towards the eye, or noise would bury half the points in their wall.
  gl_Position = view * vec4(corner + 0.08 * normalize(eye - corner), 1);
  gl_PointSize = size;
}`, `${COMMON}
uniform vec4 lowPaint;
in float height;
out vec4 pixel;
void main() {
  pixel = mix(mix(lowPaint, vec4(0.95, 0.25, 0.55, 1), smoothstep(0.2, 1.2, height)), vec4(0.5, 0.4, 1, 1), smoothstep(1.2, 2.6, height));
}`];
