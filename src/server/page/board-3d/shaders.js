// The programs that light the board and the pieces. Light is added up in linear RGB.

import { EYE_DISTANCE } from "./camera.js";
import { BOARD_REACH } from "./space.js";

const PRELUDE = `#version 300 es
precision highp float;
precision highp sampler2DShadow;
uniform vec3 eye;
uniform mat3 lampAxes;
// The shadow map covers this far from the middle of the board.
const float LAMP_REACH = 6.6;
`;

const PLACING = `${PRELUDE}
layout(location = 0) in vec3 modelPoint;
layout(location = 1) in vec3 modelNormal;
layout(location = 2) in float modelOpenness;
uniform vec3 place;
uniform float facing;

vec3 faced(vec3 vector) {
  return vec3(mat2(cos(facing), sin(facing), -sin(facing), cos(facing)) * vector.xy, vector.z);
}
`;

const FROM_LAMP = `${PLACING}
void main() {
  gl_Position = vec4((place + faced(modelPoint)) * lampAxes / LAMP_REACH, 1.0);
}`;

const FROM_EYE = `${PLACING}
uniform mat3 axes;
uniform vec2 middle;
uniform float field;
// The centroid keeps the values within their triangle where it covers only part of a pixel.
centroid out vec3 point, normal, local;
centroid out float openness;
const float NEAR = float(${EYE_DISTANCE - 10}), FAR = float(${EYE_DISTANCE + 10});

void main() {
  local = modelPoint;
  point = place + faced(modelPoint);
  normal = faced(modelNormal);
  openness = modelOpenness;
  vec3 seen = (point - eye) * axes;
  float depth = (seen.z * (FAR + NEAR) - 2.0 * FAR * NEAR) / (FAR - NEAR);
  gl_Position = vec4(2.0 * (seen.xy - middle * seen.z) / field, depth, seen.z);
}`;

const LIGHTING = `${PRELUDE}
uniform mat3 axes;
uniform sampler2DShadow shadows;
uniform sampler2D signs;
centroid in vec3 point, normal, local;
centroid in float openness;
out vec4 pixel;
const vec3 LAMP = vec3(1.0, 0.96, 0.9), SKY = vec3(0.94, 0.97, 1.0), GROUND = vec3(0.62, 0.48, 0.34);
const int SHADOW_TAPS = 16;
const float GOLDEN_ANGLE = 2.39996;

vec3 toLinear(vec3 colour) { return pow(colour, vec3(2.2)); }
vec3 toScreen(vec3 light) { return pow(light, vec3(1.0 / 2.2)); }
vec3 over(vec4 premultiplied, vec3 colour) { return premultiplied.rgb + (1.0 - premultiplied.a) * colour; }
vec2 onBoard(vec3 spot) { return 0.5 + vec2(0.5, -0.5) * spot.xy / float(${BOARD_REACH}); }

// Percentage-closer filtering over a spiral. It starts off the surface, which would otherwise shade itself.
float lampShare(vec3 outwards, float blur) {
  vec3 centre = (point + 1.2 * blur * outwards) * lampAxes;
  float share = 0.0;
  for (int tap = 0; tap < SHADOW_TAPS; tap++) {
    float angle = GOLDEN_ANGLE * float(tap);
    vec2 offset = blur * sqrt((float(tap) + 0.5) / float(SHADOW_TAPS)) * vec2(cos(angle), sin(angle));
    share += texture(shadows, 0.5 + 0.5 * (centre + vec3(offset, -0.01)) / LAMP_REACH);
  }
  return share / float(SHADOW_TAPS);
}

float highlight(vec3 outwards, vec3 toEye, vec3 toLight, float tightness) {
  return pow(max(dot(outwards, normalize(toEye + toLight)), 0.0), tightness);
}
`;

const BOARD = `${LIGHTING}
uniform sampler2D veneer, tints;

void main() {
  vec3 outwards = normalize(normal), toLamp = -lampAxes[2];
  vec2 spot = onBoard(point);
  vec3 wood = toLinear(over(texture(tints, spot), texture(veneer, spot).rgb));
  float lamp = lampShare(outwards, 0.075) * max(dot(outwards, toLamp), 0.0);
  vec3 light = wood * (0.42 * SKY * (0.75 + 0.25 * outwards.z) + 0.7 * LAMP * lamp);
  light += 0.1 * lamp * highlight(outwards, normalize(eye - point), toLamp, 40.0);
  pixel = vec4(over(texture(signs, spot), toScreen(light)), 1.0);
}`;

const PIECE = `${LIGHTING}
uniform vec3 wood;

void main() {
  vec3 outwards = normalize(normal), toEye = normalize(eye - point), toLamp = -lampAxes[2];
  vec3 toWindow = normalize(axes[0] + 0.3 * axes[1] - 0.1 * axes[2]);
  float rings = 70.0 * length(local.xy - vec2(0.5, 0.3)) + 2.0 * sin(5.0 * local.z + 9.0 * local.x);
  vec3 grained = toLinear(wood) * (1.0 + 0.025 * sin(rings) + 0.02 * sin(2.7 * rings));
  float edge = 1.0 - max(dot(outwards, toEye), 0.0);
  float open = openness * openness * (0.6 + 0.4 * smoothstep(0.0, 0.2, point.z));
  float lamp = lampShare(outwards, 0.03) * max(dot(outwards, toLamp), 0.0);

  vec3 surroundings = mix(GROUND, SKY, 0.5 + 0.5 * outwards.z) * (0.33 + 0.14 * max(dot(outwards, toWindow), 0.0));
  // Darker edges set a white piece off from a light square.
  vec3 light = grained * (surroundings * (0.2 + 0.8 * open) + 0.76 * LAMP * lamp * (0.5 + 0.5 * openness)) * (1.0 - 0.8 * edge * edge);
  // The varnish mirrors the lamp, a window and the sky, which is what shows the form of a black piece.
  light += LAMP * sqrt(lamp) * (0.45 * highlight(outwards, toEye, toLamp, 110.0) + 0.05 * highlight(outwards, toEye, toLamp, 10.0));
  light += SKY * open * 0.12 * highlight(outwards, toEye, toWindow, 30.0);
  light += SKY * open * (0.01 + 0.14 * pow(edge, 3.0)) * smoothstep(-0.3, 0.8, reflect(-toEye, outwards).z);

  vec3 behind = point - toEye * point.z / toEye.z;
  pixel = vec4(over(0.35 * texture(signs, onBoard(behind)), toScreen(light)), 1.0);
}`;

const CONTACT_SHADOW = `${LIGHTING}
uniform float radius;

void main() {
  float nearness = 1.0 - smoothstep(radius - 0.1, radius + 0.18, length(local.xy));
  pixel = vec4(0.0, 0.0, 0.0, 0.75 * nearness * nearness);
}`;

/** The vertex and fragment shader of each program. */
export const SHADERS = {
  shadowMap: [FROM_LAMP, `${PRELUDE}void main() {}`],
  board: [FROM_EYE, BOARD],
  contactShadow: [FROM_EYE, CONTACT_SHADOW],
  piece: [FROM_EYE, PIECE],
};
