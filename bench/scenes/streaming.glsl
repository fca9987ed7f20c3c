--- block.vert
#version 450 core
in vec4 position, paint;
layout(std140, binding = 0) uniform Object { mat4 model; };
out vec4 shade;
void main() {
    shade = paint;
    gl_Position = model * position;
}

--- es.vert
#version 100
attribute vec4 position, paint;
varying vec4 shade;
varying vec2 uv;
void main() {
    shade = paint;
    uv = position.xy;
    gl_Position = position;
}

--- es.frag
#version 100
varying lowp vec4 shade;
void main() {
    gl_FragColor = shade;
}

--- glyph.frag
#version 100
precision mediump float;
varying vec4 shade;
varying vec2 uv;
uniform sampler2D atlas;
void main() {
    gl_FragColor = shade * texture2D(atlas, uv);
}
