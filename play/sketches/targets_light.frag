#version 330
uniform sampler2D albedos, normals;
uniform usampler2D objects;
uniform uint chosen;
out vec4 color;

void main() {
    ivec2 at = ivec2(gl_FragCoord);
    uint object = texelFetch(objects, at, 0).r;
    float sun = max(dot(texelFetch(normals, at, 0).xyz, vec3(0.36, 0.8, 0.48)), 0.0);
    color = texelFetch(albedos, at, 0);
    if (object != 0u)
        color.rgb = color.rgb * (0.2 + 0.8 * sun) + 0.4 * pow(sun, 40.0) + (object == chosen ? 0.3 : 0.0);
}
