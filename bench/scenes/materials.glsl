--- physics
#version 330 core
in vec3 world_position, world_normal;
in vec2 surface_uv;
uniform vec3 eye, tint;
uniform vec3 light_positions[4], light_colors[4];
uniform sampler2D albedo_map, normal_map, surface_map;
out vec4 color;

const float PI = 3.14159265;
const float EXPOSURE = 1.000000;

struct Material {
    vec3 albedo, reflectance;
    float metallic, roughness, occlusion;
};

Material read_material() {
    Material material;
    vec3 surface = texture(surface_map, surface_uv).rgb;
    material.albedo = tint * pow(0.5 + 0.5 * texture(albedo_map, surface_uv).rgb, vec3(2.2));
    material.metallic = surface.r;
    material.roughness = mix(0.3, 0.7, surface.g);
    material.occlusion = mix(0.6, 1.0, surface.b);
    material.reflectance = mix(vec3(0.04), material.albedo, material.metallic);
    return material;
}

// The tangent frame comes from screen-space derivatives.
vec3 bumped_normal() {
    vec3 normal = normalize(world_normal);
    vec3 across = cross(dFdy(world_position), normal), along = cross(normal, dFdx(world_position));
    vec2 uv_x = dFdx(surface_uv), uv_y = dFdy(surface_uv);
    vec3 tangent = across * uv_x.s + along * uv_y.s, bitangent = across * uv_x.t + along * uv_y.t;
    float scale = inversesqrt(max(max(dot(tangent, tangent), dot(bitangent, bitangent)), 1e-30));
    vec2 slope = 0.3 * (texture(normal_map, surface_uv).xy - 0.5);
    return normalize(mat3(tangent * scale, bitangent * scale, normal) * vec3(slope, 1));
}

float distribution(float n_dot_h, float roughness) {
    float alpha2 = roughness * roughness * roughness * roughness;
    float root = n_dot_h * n_dot_h * (alpha2 - 1.0) + 1.0;
    return alpha2 / (PI * root * root);
}

float masking(float cosine, float roughness) {
    float k = (roughness + 1.0) * (roughness + 1.0) / 8.0;
    return cosine / (cosine * (1.0 - k) + k);
}

vec3 fresnel(float cosine, vec3 reflectance) {
    return reflectance + (1.0 - reflectance) * pow(clamp(1.0 - cosine, 0.0, 1.0), 5.0);
}

vec3 reflected(Material material, vec3 normal, vec3 view, vec3 light) {
    vec3 halfway = normalize(view + light);
    float n_dot_v = max(dot(normal, view), 0.0), n_dot_l = max(dot(normal, light), 0.0);
    vec3 mirrored = fresnel(max(dot(halfway, view), 0.0), material.reflectance);
    float facets = distribution(max(dot(normal, halfway), 0.0), material.roughness);
    float visible = masking(n_dot_v, material.roughness) * masking(n_dot_l, material.roughness);
    vec3 specular = mirrored * facets * visible / (4.0 * n_dot_v * n_dot_l + 1e-4);
    vec3 diffuse = (1.0 - mirrored) * (1.0 - material.metallic) * material.albedo / PI;
    return (diffuse + specular) * n_dot_l;
}

--- pbr.frag
#insert physics
void main() {
    Material material = read_material();
    vec3 normal = bumped_normal();
    vec3 view = normalize(eye - world_position);
    vec3 radiance = 0.08 * material.albedo * material.occlusion;
    for (int i = 0; i < 4; i++) {
        vec3 to_light = light_positions[i] - world_position;
        radiance += reflected(material, normal, view, normalize(to_light)) * light_colors[i] / dot(to_light, to_light);
    }
    radiance *= EXPOSURE;
    color = vec4(pow(radiance / (radiance + 1.0), vec3(1.0 / 2.2)), 1);
}

--- layered.frag
#insert physics
void main() {
    Material material = read_material();
    vec3 normal = normalize(world_normal), view = normalize(eye - world_position), shade = material.albedo;
    // layers
    color = vec4(EXPOSURE * sqrt(abs(shade)), 1);
}

--- trivial.frag
#version 330 core
in vec2 surface_uv;
out vec4 color;
void main() {
    color = vec4(surface_uv.x, 0.5 * 1.000000, 0, 1);
}
