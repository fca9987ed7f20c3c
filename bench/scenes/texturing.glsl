--- ground.vert
#version 300 es
uniform float angle, side;
out vec2 uv;
void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    vec2 screen = vec2(corner.x * 2.0 - 1.0, corner.y);
    float w = 1.0 / (0.12 + screen.y);
    uv = 0.5 + 0.35 * mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * vec2(screen.x * w, (w - 2.0) * side);
    gl_Position = vec4(screen.x, screen.y * side, 0, 1) * w;
}

--- header
#version 300 es
precision highp float;
in vec2 uv;
out vec4 color;

--- plain.frag
#insert header
uniform sampler2D picture;
void main() {
    color = texture(picture, uv);
}

--- solid.frag
#insert header
uniform highp sampler3D picture;
void main() {
    color = texture(picture, vec3(uv, 0.4 * uv.x + 0.3 * uv.y));
}

--- tiles.frag
#insert header
uniform highp sampler2DArray picture;
void main() {
    color = texture(picture, vec3(2.0 * uv, mod(floor(8.0 * uv.x) + 3.0 * floor(8.0 * uv.y), 16.0)));
}

--- mirror.frag
#insert header
uniform samplerCube picture;
void main() {
    color = texture(picture, vec3(uv.x - 0.5, 0.3 - dot(uv - 0.5, uv - 0.5), uv.y - 0.5));
}

--- shadow.frag
#insert header
uniform highp sampler2DShadow picture;
void main() {
    float lit = 0.0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            lit += texture(picture, vec3(uv + vec2(x, y) / 1024.0, 0.3 + 0.3 * uv.x));
    color = vec4(vec3(0.2 + lit / 12.0), 1);
}
