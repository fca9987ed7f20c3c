--- cull.vert
#version 330
layout(location = 3) in vec4 model; // centre and radius
out vec4 candidate;
void main() {
    candidate = model;
}

--- cull.geom
#version 330
layout(points) in;
layout(points, max_vertices = 1) out;
in vec4[] candidate;
uniform vec4 planes[6];
out vec4 kept;
void main() {
    for (int i = 0; i < 6; i++)
        if (dot(planes[i], vec4(candidate[0].xyz, 1)) < -candidate[0].w)
            return;
    kept = candidate[0];
    EmitVertex();
}

--- band-color
// The ring is banded by distance from its middle, and fades into the dark.
vec3 band_color(vec3 centre, float depth) {
    vec3 color = vec3(0.62, 0.52, 0.45) + vec3(0.33, 0.13, -0.2) * sin(0.33 * length(centre.xz));
    return color * (1.0 - smoothstep(40.0, 115.0, depth));
}

--- rock.vert
#version 330
#insert band-color
layout(location = 0) in vec3 position;
layout(location = 3) in vec4 model;
uniform mat4 camera;
flat out vec3 shade;
void main() {
    vec3 axis = normalize(sin(model.xzx * vec3(7, 9, 13)) + 0.01);
    vec3 turned = 2.0 * dot(position, axis) * axis - position;
    gl_Position = camera * vec4(model.xyz + model.w * turned, 1);
    float light = max(dot(turned, vec3(0.55, 0.75, -0.35)), 0.0);
    shade = band_color(model.xyz, gl_Position.w) * (vec3(0.16, 0.2, 0.32) + 1.1 * light);
}

--- point.vert
#version 330
#insert band-color
layout(location = 3) in vec4 model;
uniform mat4 camera;
flat out vec3 shade;
void main() {
    gl_Position = camera * vec4(model.xyz, 1);
    shade = band_color(model.xyz, gl_Position.w);
}

--- color.frag
#version 330
flat in vec3 shade;
out vec4 color;
void main() {
    color = vec4(shade, 1);
}
