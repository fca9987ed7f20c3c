--- disc.frag
#version 330 core
in vec4 shade;
out vec4 color;
void main() {
    if (length(gl_PointCoord - 0.5) > 0.5)
        discard;
    color = shade;
}

--- puff.frag
#version 330 core
in vec4 shade;
uniform sampler2D puff;
out vec4 color;
void main() {
    color = shade * texture(puff, gl_PointCoord);
    color.a *= max(1.0 - 2.0 * length(gl_PointCoord - 0.5), 0.0);
}
