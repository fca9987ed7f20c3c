varying vec3 facing, albedo;

void main() {
    float light = max(dot(normalize(facing), vec3(0.36, 0.6, 0.71)), 0.0);
    gl_FragColor = vec4(albedo * (0.2 + 0.8 * light) + 0.4 * pow(light, 30.0), 1);
}
