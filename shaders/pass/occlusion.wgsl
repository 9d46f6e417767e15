// Occlusion culling in two phases, each of which compacts the instance lists that the CPU made.
// The early one keeps what was seen in the last frame. The late one tests everything against the depth of that,
// and keeps what shows and is not drawn yet. Nothing is left out on the last frame's word alone.

// Up to a record's worth of one draw's instances, and the box of their geometry.
struct Task {
    center: vec3f,
    first: u32,
    half_size: vec3f,
    count: u32,
    // The draw's early arguments, and where its instances start.
    arguments: u32,
    draw_first: u32,
    triangles: u32,
    // Added to a word of the stream, it gives that instance's bit in `seen`.
    first_bit: u32,
    // For instances of one object: that object, and the address of their transforms.
    object: u32,
    instances: u32,
}

// In `Task.object`, where the stream holds an object id for each instance.
const MANY_OBJECTS: u32 = 0xffffffffu;

struct Arguments {
    index_count: u32,
    instance_count: atomic<u32>,
    first_index: u32,
    base_vertex: i32,
    first_instance: u32,
}

@group(1) @binding(0) var<storage> tasks: array<Task>;
@group(1) @binding(1) var<storage, read_write> arguments: array<Arguments>;
@group(1) @binding(2) var<storage, read_write> survivors: array<u32>;
// Two counters for each view; then a bit for each view and each object or instance, for this frame and for the last.
@group(1) @binding(3) var<storage, read_write> seen: array<atomic<u32>>;
@group(1) @binding(4) var pyramid: texture_2d<f32>;

const THREADS: u32 = 32u;
// Covers the rasteriser's snapping of vertices, to a sixteenth of a pixel at worst.
const SLACK_PIXELS: f32 = 0.07;

// Filling this many pixels of a box's rectangle takes about as long as drawing one small triangle.
const PIXELS_PER_TRIANGLE: f32 = 24.0;

#if LATE
// `pixels` gets the size of the box's rectangle.
fn may_show(task: Task, word: u32, pixels: ptr<function, f32>) -> bool {
    var rows: Transform;
    if task.object == MANY_OBJECTS {
        rows = relative_from_object(word);
    } else {
        rows = relative_from_instance(task.object, task.instances, word);
    }
    let center = view.clip_from_relative * vec4f(transformed(task.center, rows), 1.0);
    let x = view.clip_from_relative * vec4f(vec4f(task.half_size.x, 0.0, 0.0, 0.0) * rows, 0.0);
    let y = view.clip_from_relative * vec4f(vec4f(0.0, task.half_size.y, 0.0, 0.0) * rows, 0.0);
    let z = view.clip_from_relative * vec4f(vec4f(0.0, 0.0, task.half_size.z, 0.0) * rows, 0.0);
    // A box that reaches through the near plane has no bounded picture.
    if center.w - center.z <= abs(x.w - x.z) + abs(y.w - y.z) + abs(z.w - z.z) {
        return true;
    }
    var low = vec3f(3e38);
    var high = vec3f(-3e38);
    for (var corner = 0u; corner < 8u; corner++) {
        let side = vec3f(vec3u(corner, corner >> 1u, corner >> 2u) & vec3u(1u)) * 2.0 - 1.0;
        let clip = center + x * side.x + y * side.y + z * side.z;
        low = min(low, clip.xyz / clip.w);
        high = max(high, clip.xyz / clip.w);
    }

    // The pixels that have a sample inside the box's rectangle. With one sample a pixel, there may be none.
    let sample_reach = SLACK_PIXELS + select(0.0, 0.5, view.occlusion_bits.z != 0u);
    let start = ceil(max((vec2f(low.x, -high.y) * 0.5 + 0.5) * view.viewport.zw - 0.5 - sample_reach, vec2f(0.0)));
    let end = floor(min((vec2f(high.x, -low.y) * 0.5 + 0.5) * view.viewport.zw - 0.5 + sample_reach, view.viewport.zw - 1.0));
    if any(start > end) {
        return false;
    }
    *pixels = (end.x - start.x) * (end.y - start.y);
    let span = u32(max(end.x - start.x, end.y - start.y));
    let level = min(32u - countLeadingZeros((max(span, 1u) - 1u) / 3u), textureNumLevels(pyramid) - 1u);
    let first = vec2u(start + view.viewport.xy) >> vec2u(level);
    let last = vec2u(end + view.viewport.xy) >> vec2u(level);
    let nearest = high.z * 1.0001;
    for (var row = first.y; row <= last.y; row++) {
        for (var column = first.x; column <= last.x; column++) {
            if nearest >= textureLoad(pyramid, vec2u(column, row), i32(level)).r {
                return true;
            }
        }
    }
    return false;
}
#endif

@compute @workgroup_size(THREADS)
fn compute_main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let number = group.y * 65535u + group.x;
    if number >= view.occlusion_tasks.y {
        return;
    }
    let task = tasks[view.occlusion_tasks.x + number];
#if LATE
    // The late instances follow the early ones in the draw's range.
    let phase = task.arguments + view.occlusion_tasks.z;
    let drawn = atomicLoad(&arguments[task.arguments].instance_count);
    if thread == 0u && task.first == task.draw_first {
        arguments[phase].first_instance = arguments[task.arguments].first_instance + drawn;
    }
#else
    let phase = task.arguments;
    let drawn = 0u;
#endif
    var removed = 0u;
    var saved = 0u;
    for (var instance = thread; instance < task.count; instance += THREADS) {
        let word = stream[task.first + instance];
        let mark = task.first_bit + word;
        let bit = 1u << (mark % 32u);
        let was_seen = (atomicLoad(&seen[view.occlusion_bits.x + mark / 32u]) & bit) != 0u;
#if LATE
        var pixels = 0.0;
        let shows = may_show(task, word, &pixels);
        if shows {
            atomicOr(&seen[view.occlusion_bits.y + mark / 32u], bit);
        }
        if !shows && !was_seen {
            removed += 1u;
            saved += task.triangles + u32(pixels / PIXELS_PER_TRIANGLE);
        }
        let keeps = shows && !was_seen;
#else
        let keeps = was_seen;
#endif
        if keeps {
            survivors[task.draw_first + drawn + atomicAdd(&arguments[phase].instance_count, 1u)] = word;
        }
    }
    if removed != 0u {
        atomicAdd(&seen[2u * view.occlusion_tasks.w], removed);
        atomicAdd(&seen[2u * view.occlusion_tasks.w + 1u], saved);
    }
}
