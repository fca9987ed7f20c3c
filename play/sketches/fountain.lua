-- A fountain: transform feedback moves the particles, and a bindable uniform places a sphere at each.
local COUNT = 4096
local step, spheres, ball, particles

function setup()
    camera.center, camera.distance = vec(0, 2.5, 0), 13
    local seeds = {}
    for i = 1, COUNT do
        seeds[i] = vec(math.random(), math.random(), math.random())
    end
    particles = {
        mode = "points",
        seed = buffer("vec3", seeds),
        position = buffer("vec4", COUNT),
        velocity = buffer("vec3", COUNT),
    }
    step = program {
        vertex = "fountain_step.vert",
        capture = { position = "next_position", velocity = "next_velocity" },
    }
    spheres = program { vertex = "fountain.vert", fragment = "lit.frag" }
    spheres.positions = particles.position
    ball = shape.sphere(5)
end

function frame(_, seconds)
    step.tick = math.min(seconds, 0.05)
    step:capture(particles, particles)
    clear(0.03, 0.04, 0.07)
    spheres:draw(ball, { instances = COUNT, cull = "back" })
end
