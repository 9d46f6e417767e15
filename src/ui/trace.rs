//! The timeline in the Trace Event Format, which Perfetto opens.

use std::time::Duration;

use serde_json::{Value, json};

use super::History;

const TRACKS: [&str; 3] = ["CPU stages", "GPU passes", "Invalidations"];

/// Durations are measured. Each frame's are laid end to end from when it reached the window.
pub fn trace(history: &History) -> String {
    let micros = |time: Duration| time.as_nanos() as f64 / 1e3;
    let named = |(track, name)| json!({ "ph": "M", "name": "thread_name", "pid": 1, "tid": track + 1, "args": { "name": name } });
    let mut events = Vec::from_iter(TRACKS.into_iter().enumerate().map(named));
    let mut ends = [Duration::ZERO; 2];
    for sample in &history.samples {
        let arrived = sample.arrived - history.samples[0].arrived;
        for (track, spans) in [&sample.stages.named()[..], &sample.gpu].into_iter().enumerate() {
            let at = &mut ends[track];
            *at = arrived.max(*at);
            for &(name, time) in spans.iter().filter(|(_, time)| !time.is_zero()) {
                let args = json!({ "frame": sample.number });
                events.push(json!({ "ph": "X", "name": name, "pid": 1, "tid": track + 1, "ts": micros(*at), "dur": micros(time), "args": args }));
                *at += time;
            }
        }
        let counter =
            |name, args: Value| json!({ "ph": "C", "name": name, "pid": 1, "ts": micros(arrived), "args": args });
        let by_view = |value: fn(&crate::visibility::Counters) -> u32| {
            Value::from_iter(
                sample.views.iter().enumerate().map(|(view, counters)| (format!("view {}", view + 1), value(counters))),
            )
        };
        events.push(counter("rebuilt", by_view(|counters| counters.rebuilt)));
        events.push(counter("draws", by_view(|counters| counters.draws)));
        events.push(counter("uploaded", json!({ "bytes": sample.uploaded_bytes })));
        for entry in &sample.invalidations {
            let args =
                json!({ "object": entry.name, "objects": entry.objects, "commands rebuilt": entry.commands_rebuilt });
            events.push(json!({ "ph": "i", "s": "t", "name": entry.cause.to_string(), "pid": 1, "tid": 3, "ts": micros(arrived), "args": args }));
        }
    }
    json!({ "displayTimeUnit": "ms", "traceEvents": events }).to_string()
}
