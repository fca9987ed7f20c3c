--- header
#version 450 core
layout(local_size_x = 256) in;
uniform uint pass;
#define OWN gl_GlobalInvocationID.x
#define LOCAL gl_LocalInvocationID.x
#define TOTAL (256 * gl_NumWorkGroups.x)
#define BUFFERS(Type) \
    layout(std430, binding = 0) readonly buffer Inputs { Type inputs[]; }; \
    layout(std430, binding = 1) buffer Results { Type results[]; };

--- results.frag
#version 450 core
layout(std430, binding = 1) readonly buffer Results { float results[]; };
out vec4 color;
void main() {
    uint pixel = uint(gl_FragCoord.x) + 64 * uint(gl_FragCoord.y);
    color = vec4(results[pixel * (results.length() / 4096 + 1) % results.length()]);
}

--- stream.comp
#insert header
BUFFERS(vec4)
void main() {
    results[OWN] = 0.7 * inputs[OWN] + 0.3 * inputs[OWN].wzyx;
}

--- gravity
BUFFERS(vec4)
shared vec4 tile[256];
void main() {
    Vector place = Vector(inputs[OWN].xyz), pull = Vector(0);
    for (uint start = 0; start < TOTAL; start += 256) {
        tile[LOCAL] = inputs[start + LOCAL];
        barrier();
        for (int i = 0; i < 256; i++) {
            Vector offset = Vector(tile[i].xyz) - place;
            Real closeness = inversesqrt(dot(offset, offset) + 0.01);
            pull += offset * (tile[i].w * closeness * closeness * closeness);
        }
        barrier();
    }
    results[OWN] = vec4(0.5 + 0.4 * pull / TOTAL, 1);
}

--- bodies.comp
#insert header
#define Real float
#define Vector vec3
#insert gravity

--- bodies_double.comp
#insert header
#define Real double
#define Vector dvec3
#insert gravity

--- scan.comp
#insert header
BUFFERS(float)
shared float sums[256];
void main() {
    sums[LOCAL] = inputs[OWN];
    for (uint reach = 1; reach < 256; reach *= 2) {
        barrier();
        float before = LOCAL >= reach ? sums[LOCAL - reach] : 0.0;
        barrier();
        sums[LOCAL] += before;
    }
    results[OWN] = sums[LOCAL] / 140.0;
}

--- sort.comp
#insert header
BUFFERS(vec2)
shared float keys[512];
void main() {
    keys[2 * LOCAL] = inputs[OWN].x;
    keys[2 * LOCAL + 1] = inputs[OWN].y;
    for (uint run = 2; run <= 512; run *= 2) {
        for (uint gap = run / 2; gap > 0; gap /= 2) {
            barrier();
            uint low = 2 * LOCAL - (LOCAL & (gap - 1));
            float a = keys[low], b = keys[low + gap];
            if ((a > b) == ((low & run) == 0)) {
                keys[low] = b;
                keys[low + gap] = a;
            }
        }
    }
    barrier();
    results[OWN] = vec2(keys[2 * LOCAL], keys[2 * LOCAL + 1]);
}

--- fourier.comp
#insert header
BUFFERS(vec4)
shared vec2 points[512];
void main() {
    points[bitfieldReverse(2 * LOCAL) >> 23] = inputs[OWN].xy - 0.5;
    points[bitfieldReverse(2 * LOCAL + 1) >> 23] = inputs[OWN].zw - 0.5;
    for (uint gap = 1; gap < 512; gap *= 2) {
        barrier();
        uint part = LOCAL % gap, low = 2 * LOCAL - part;
        float angle = -3.14159265 * part / gap;
        vec2 even = points[low], odd = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * points[low + gap];
        points[low] = even + odd;
        points[low + gap] = even - odd;
    }
    barrier();
    results[OWN] = 0.5 + vec4(points[2 * LOCAL], points[2 * LOCAL + 1]) / 30.0;
}

--- heat.comp
#insert header
BUFFERS(float)
// The results are two grids, 256 wide, which take turns.
float heat_at(uint cell) {
    return pass == 0 ? inputs[cell % TOTAL] : results[pass % 2 * TOTAL + cell % TOTAL];
}

void main() {
    float around = heat_at(OWN - 1) + heat_at(OWN + 1) + heat_at(OWN - 256) + heat_at(OWN + 256);
    results[(pass + 1) % 2 * TOTAL + OWN] = mix(heat_at(OWN), around / 4.0, 0.02);
}

--- scatter.comp
#insert header
layout(std430, binding = 0) readonly buffer Inputs { vec2 inputs[]; };
layout(std430, binding = 1) buffer Results { uint results[]; };
// Particles are counted into a grid of 256x256 cells: it is cleared, filled, and spread over the second half.
void main() {
    uint cells = min(TOTAL, 65536);
    if (pass == 0)
        results[OWN] = 0;
    else if (pass == 1)
        atomicAdd(results[(uint(256.0 * inputs[OWN].x) + 256 * uint(256.0 * inputs[OWN].y)) % cells], 1);
    else
        results[TOTAL + OWN] = floatBitsToUint(results[OWN % cells] / 16.0);
}

--- search.comp
#insert header
BUFFERS(float)
// The first pass writes a rising table, and the second looks random numbers up in it.
void main() {
    if (pass == 0) {
        results[OWN] = sqrt((OWN + inputs[OWN]) / TOTAL);
        return;
    }
    uint low = 0, high = TOTAL;
    while (high - low > 1) {
        uint middle = (low + high) / 2;
        if (results[middle] <= inputs[TOTAL + OWN])
            low = middle;
        else
            high = middle;
    }
    results[TOTAL + OWN] = float(low) / TOTAL;
}
