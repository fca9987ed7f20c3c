#extension GL_EXT_gpu_shader4 : require
#extension GL_EXT_bindable_uniform : require
bindable uniform vec4 positions[4096];
varying vec3 facing, albedo;

void main() {
    vec4 particle = positions[gl_InstanceID];
    gl_Position = gl_ModelViewProjectionMatrix * vec4(particle.xyz + 0.08 * gl_Vertex.xyz, 1);
    facing = gl_NormalMatrix * gl_Normal;
    albedo = mix(vec3(1.0, 0.8, 0.4), vec3(0.2, 0.5, 1.0), smoothstep(0.3, 1.6, particle.w));
}
